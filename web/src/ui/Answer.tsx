import type { ReactNode } from "react";

/** One of the things that a page says at its top. */
export function Answer({
  question,
  detail,
  children,
}: {
  question: string;
  detail: ReactNode;
  children: ReactNode;
}) {
  return (
    <section aria-label={question} className="px-4 py-3">
      <h2 className="text-xs text-muted">{question}</h2>
      <div className="flex h-8 items-center gap-2">{children}</div>
      <div className="flex min-h-6 items-center gap-2 text-muted">{detail}</div>
    </section>
  );
}

export const headline = "text-base font-medium";
