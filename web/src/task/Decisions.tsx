import type { Decision } from "../api/types";
import { Panel } from "../ui/Layout";
import { Byline } from "./Byline";

/** Newest first. With none, it is left out. */
export function Decisions({ decisions }: { decisions: Decision[] }) {
  if (decisions.length === 0) return null;
  return (
    <Panel title="Decisions" flush>
      <ul className="divide-y">
        {decisions.toReversed().map((made, index) => (
          <li key={index} className="px-3 pt-2.5 pb-1.5 wrap-anywhere whitespace-pre-wrap">
            <p className="font-medium">{made.decision}</p>
            {made.why && <p className="text-muted">{made.why}</p>}
            <Byline did="Decided" origin={made} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}
