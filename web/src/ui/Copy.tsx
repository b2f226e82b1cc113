import { Check, Copy, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { copyText } from "../lib/clipboard";

const outcomes = {
  idle: { icon: <Copy aria-hidden />, words: "" },
  copied: { icon: <Check aria-hidden className="text-good" />, words: "Copied" },
  failed: { icon: <X aria-hidden className="text-bad" />, words: "The browser refused to copy" },
};

/** Copies text with a click. Its children, if any, are shown beside the icon. */
export function CopyButton({ text, what, children }: { text: string; what: string; children?: ReactNode }) {
  const [outcome, setOutcome] = useState<keyof typeof outcomes>("idle");

  useEffect(() => {
    if (outcome === "idle") return;
    const timer = setTimeout(() => setOutcome("idle"), 1500);
    return () => clearTimeout(timer);
  }, [outcome]);

  return (
    <button
      type="button"
      title={`Copy ${what}`}
      onClick={() => void copyText(text).then((copied) => setOutcome(copied ? "copied" : "failed"))}
      className="relative inline-flex min-h-6 max-w-full min-w-6 items-center justify-center gap-1.5 rounded-sm font-mono text-xs text-muted hover:text-ink"
    >
      <span className="sr-only">Copy {what} </span>
      {children && <span className="truncate">{children}</span>}
      {outcomes[outcome].icon}
      <span aria-live="polite" className="sr-only">
        {outcomes[outcome].words}
      </span>
    </button>
  );
}

export function CodeBlock({ text, what }: { text: string; what: string }) {
  return (
    <div className="flex w-full items-start rounded-md border bg-canvas text-left">
      <pre
        tabIndex={0}
        className="max-h-80 min-w-0 flex-1 overflow-y-auto py-2 pl-3 text-xs/5 wrap-anywhere whitespace-pre-wrap text-ink"
      >
        {text}
      </pre>
      <div className="flex p-1.5">
        <CopyButton text={text} what={what} />
      </div>
    </div>
  );
}
