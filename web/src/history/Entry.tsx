import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { HistoryFilter, HistoryItem } from "../api/types";
import { executionLink, historyLink } from "../lib/links";
import { CodeBlock } from "../ui/Copy";
import { CommitLink } from "../ui/Git";
import { ClockTime } from "../ui/Time";
import { toneText } from "../ui/tone";
import { kindOf } from "./kinds";

/** One line of the ledger. A click beside its links shows the line as it is stored. */
export function Entry({ item, filter }: { item: HistoryItem; filter: HistoryFilter }) {
  const { ts, event, task_id: task, commit, execution_id, detail, line } = item;
  const { word, icon: Icon, tone = "neutral" } = kindOf(event);
  const [open, setOpen] = useState(false);

  return (
    <li>
      <div className="relative grid grid-cols-[2.5rem_minmax(0,1fr)_auto_1.5rem] items-start gap-x-3 px-3 py-1.5 leading-6 hover:bg-canvas xl:grid-cols-[2.5rem_8.5rem_minmax(0,1fr)_10rem_5rem_1.5rem]">
        <span className="relative z-1 text-xs/6 text-muted tabular-nums">
          <ClockTime at={ts} />
        </span>
        <Link
          href={historyLink({ ...filter, event })}
          title={`Show only ${event}`}
          className="relative z-1 flex max-w-full items-center gap-2 justify-self-start font-medium underline-offset-2 hover:underline"
        >
          <Icon aria-hidden className={toneText[tone]} />
          <span className="truncate">{word}</span>
        </Link>
        <p
          className={`my-0.5 leading-5 wrap-anywhere whitespace-pre-wrap max-xl:order-1 max-xl:col-span-3 max-xl:col-start-2 ${open ? "z-1" : "line-clamp-3"}`}
        >
          {execution_id ? (
            <Link href={executionLink(execution_id)} title="Open the execution" className="link relative z-1">
              {detail || "Open the execution"}
            </Link>
          ) : (
            detail
          )}
        </p>
        <span className="flex max-xl:order-2 max-xl:col-span-3 max-xl:col-start-2 max-xl:empty:hidden">
          {task && (
            <Link
              href={historyLink({ ...filter, task })}
              title={`Show only ${task}`}
              className="relative z-1 truncate font-mono text-xs/6 text-muted underline-offset-2 hover:text-ink hover:underline"
            >
              {task}
            </Link>
          )}
        </span>
        <span className="z-1 flex">{commit && commit !== "NONE" && <CommitLink commit={commit} />}</span>
        <button
          type="button"
          aria-label="Raw line"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex size-6 items-center justify-center rounded-sm text-muted after:absolute after:inset-0"
        >
          <ChevronRight aria-hidden className={open ? "rotate-90" : undefined} />
        </button>
      </div>
      {open && (
        <div className="px-3 pt-1 pb-3 break-all md:pl-16">
          <CodeBlock text={line} what="the line" />
        </div>
      )}
    </li>
  );
}
