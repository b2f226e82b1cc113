import { useMemo, useState } from "react";
import type { PlanSummary } from "../api/types";
import { CardGrid, type Drawn } from "./CardGrid";
import { leftOf, topOf } from "./grid";
import { IssueCard } from "./IssueCard";
import { type Edge, layOut, type Node, pathOf } from "./layout";

/** The dependencies by wave. The arrows of the issue that is pointed at or focused stand out. */
export function Graph({ issues }: { issues: PlanSummary[] }) {
  const { columns, edges } = useMemo(() => layOut(issues), [issues]);
  const [attended, setAttended] = useState<string>();
  return (
    <CardGrid
      label="Dependency graph"
      columns={columns}
      gap={44}
      card={(issue) => <IssueCard issue={issue} withStatus onAttend={setAttended} />}
      backdrop={(drawn) => <Arrows edges={edges} drawn={drawn} attended={attended} />}
    />
  );
}

/** Draws only the arrows that start or end at a drawn card. In a large plan, those that pass through would be a blur. */
function Arrows({ edges, drawn, attended }: { edges: Edge[]; drawn: Drawn; attended?: string }) {
  const { columns, rows, gap } = drawn;
  const isDrawn = ({ column, row }: Node) =>
    column >= columns.first && column < columns.end && row >= rows.first && row < rows.end;
  const near = edges.filter(({ from, to }) => isDrawn(from) || isDrawn(to));
  const [left, top] = [leftOf(columns.first, drawn) - gap, topOf(rows.first - 1)];
  const [width, height] = [leftOf(columns.end, drawn) - left, topOf(rows.end) - top];
  const path = (edge: Edge) => <path key={`${edge.from.id}/${edge.to.id}`} d={pathOf(edge, drawn)} />;
  return (
    <svg
      aria-hidden
      fill="none"
      viewBox={`${left} ${top} ${width} ${height}`}
      className="pointer-events-none absolute"
      style={{ left, top, width, height }}
    >
      <g className="stroke-muted/50">{near.map(path)}</g>
      <g className="stroke-accent stroke-2">
        {near.filter(({ from, to }) => from.id === attended || to.id === attended).map(path)}
      </g>
    </svg>
  );
}
