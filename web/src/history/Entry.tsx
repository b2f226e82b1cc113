import { ChevronRight, ExternalLink, ListFilter, SquareTerminal } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { HistoryFilter, HistoryItem } from "../api/types";
import { executionLink, historyLink, taskLink } from "../lib/links";
import { CodeBlock } from "../ui/Copy";
import { CommitLink } from "../ui/Git";
import { ClockTime } from "../ui/Time";
import { toneText } from "../ui/tone";
import { CheckpointText } from "./CheckpointText";
import { kindOf } from "./kinds";
import { actorOf, checkpointOf, planLinkOf, refusedRulesOf, runOf } from "./line";
import { rulingOf } from "./ruling";

interface Props {
  item: HistoryItem;
  filter: HistoryFilter;
  /** Set on a task's own page, where the entry names the actor instead of the task. */
  story?: boolean;
}

/** One line of the ledger. A click beside its links shows the line as it is stored. */
export function Entry({ item, filter, story }: Props) {
  const { ts, event, task_id: task, commit, line } = item;
  const { word, icon: Icon, tone = "neutral" } = kindOf(event);
  const [open, setOpen] = useState(false);
  const actor = actorOf(item);
  const checkpoint = story && checkpointOf(item);
  const refused = refusedRulesOf(item);

  return (
    <li>
      <div className="relative grid grid-cols-[2.5rem_minmax(0,1fr)_auto_1.5rem] items-start gap-x-3 px-3 py-1.5 leading-6 hover:bg-canvas xl:grid-cols-[2.5rem_8.5rem_minmax(0,1fr)_11.5rem_5rem_1.5rem]">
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
          {checkpoint ? <CheckpointText name={checkpoint} /> : <Detail item={item} />}
          {refused.length > 0 && <span className="ml-2 text-bad">Unmet: {refused.join(", ")}</span>}
          <RunFacts item={item} />
        </p>
        <span className="flex items-center max-xl:order-2 max-xl:col-span-3 max-xl:col-start-2 max-xl:empty:hidden">
          {story
            ? actor && <span className="truncate text-xs/6 text-muted">by {actor}</span>
            : task && <TaskLinks task={task} filter={filter} />}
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

/** An entry's text, linked to the plan record or run that it is about, or else to the execution that wrote it. */
function Detail({ item }: { item: HistoryItem }) {
  const ruling = rulingOf(item);
  const detail = ruling?.sentence ?? item.detail;
  const id = ruling?.run ?? item.execution_id;
  const execution = id && executionLink(id);
  const record = planLinkOf(item);
  const href = record ?? execution;
  if (!href) return detail;
  return (
    <>
      <Link
        href={href}
        title={record ? "Open it in the plan" : "Open the execution"}
        className="link relative z-1"
      >
        {detail || "Open the execution"}
      </Link>
      {record && execution && (
        <Link
          href={execution}
          title="Open the execution"
          className="relative z-1 -my-0.5 ml-1 inline-flex size-6 items-center justify-center rounded-sm align-top text-muted hover:text-ink"
        >
          <SquareTerminal aria-hidden />
        </Link>
      )}
    </>
  );
}

function RunFacts({ item }: { item: HistoryItem }) {
  const { variant, job } = runOf(item);
  return (
    <>
      {variant && (
        <span title="Variant" className="ml-2 text-xs text-muted">
          @{variant}
        </span>
      )}
      {job && (
        <a
          href={job}
          title={job}
          rel="noreferrer"
          className="link relative z-1 -my-0.5 ml-2 inline-flex min-h-6 items-center gap-1 text-xs"
        >
          CI job
          <ExternalLink aria-hidden />
        </a>
      )}
    </>
  );
}

function TaskLinks({ task, filter }: { task: string; filter: HistoryFilter }) {
  return (
    <>
      <Link
        href={taskLink(task)}
        title="Open the task"
        className="link relative z-1 truncate font-mono text-xs/6"
      >
        {task}
      </Link>
      {filter.task !== task && (
        <Link
          href={historyLink({ ...filter, task })}
          title={`Show only ${task}`}
          className="relative z-1 flex size-6 shrink-0 items-center justify-center rounded-sm text-muted hover:text-ink"
        >
          <ListFilter aria-hidden />
        </Link>
      )}
    </>
  );
}
