import type { ReactNode } from "react";
import { type Tone, toneBox, toneText } from "./tone";

interface Props {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", title, children }: Props) {
  return (
    <span
      title={title}
      className={`inline-flex h-5 shrink-0 items-center gap-1 rounded-full border px-2 text-xs font-medium whitespace-nowrap ${toneBox[tone]} ${toneText[tone]}`}
    >
      {children}
    </span>
  );
}
