import { type Execution, isFinal } from "../api/types";
import { formatDuration } from "../lib/format";
import { AnchorLink } from "../log/anchor";
import { Panel } from "../ui/Layout";
import { StateLabel } from "../ui/State";
import { Stopwatch } from "../ui/Time";

export function Steps({ steps }: Pick<Execution, "steps">) {
  return (
    <Panel title="Steps" flush>
      <ol className="py-1">
        {steps.map(({ name, state, started_at, finished_at }, index) => (
          <li key={index}>
            <AnchorLink
              anchor={`S${index + 1}`}
              title="Show this step in the log"
              className="flex h-8 items-center gap-3 px-3 hover:bg-canvas"
            >
              <span className="flex w-24 shrink-0">
                <StateLabel state={state} />
              </span>
              <span className="flex-1 truncate">{name}</span>
              <span className="text-muted tabular-nums">
                {finished_at && formatDuration(Date.parse(finished_at) - Date.parse(started_at))}
                {!isFinal(state) && <Stopwatch since={started_at} />}
              </span>
            </AnchorLink>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
