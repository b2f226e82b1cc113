import type { ReactNode } from "react";
import { Card } from "./Layout";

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
      <div className="flex min-h-6 items-center gap-2 text-muted">
        {typeof detail === "string" ? (
          <span title={detail} className="line-clamp-2 wrap-anywhere">
            {detail}
          </span>
        ) : (
          detail
        )}
      </div>
    </section>
  );
}

/** Takes the place of an Answer, with a muted phrase such as "Unknown". */
export function NoAnswer({ question, word, detail }: { question: string; word: string; detail?: ReactNode }) {
  return (
    <Answer question={question} detail={detail}>
      <span className={`${headline} text-muted`}>{word}</span>
    </Answer>
  );
}

/** Three answers, side by side where there is room. */
export function AnswerCard({ footer, children }: { footer?: ReactNode; children: ReactNode }) {
  return (
    <Card>
      <div className="grid grid-cols-1 max-lg:divide-y lg:grid-cols-3 lg:divide-x">{children}</div>
      {footer}
    </Card>
  );
}

export const headline = "text-base font-medium";
