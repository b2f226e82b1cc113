import type { PlanSummary } from "../api/types";
import { cardHeight, type Cell, leftOf, rowGap, type Sizes, topOf } from "./grid";

export interface Node extends Cell {
  id: string;
}

/** It leads from an issue to one that waits for it. */
export interface Edge {
  from: Node;
  to: Node;
}

/** A column for each wave, in which an issue lies as near to its dependencies as the others let it. */
export function layOut(issues: PlanSummary[]) {
  const waves = new Map<number, PlanSummary[]>();
  for (const issue of issues) {
    const wave = issue.wave ?? Infinity;
    const members = waves.get(wave) ?? [];
    members.push(issue);
    waves.set(wave, members);
  }

  const nodes = new Map<string, Node>();
  // A filter may hide a dependency, and a file may name one that is not there.
  const before = ({ depends_on = [] }: PlanSummary) => depends_on.flatMap((id) => nodes.get(id) ?? []);

  const columns = [...waves]
    .sort(([a], [b]) => a - b)
    .map(([wave, members], column) => {
      const placed = members
        .map((issue) => ({ issue, pull: meanRow(before(issue)) }))
        .sort((a, b) => a.pull - b.pull)
        .map(({ issue }) => issue);
      placed.forEach(({ id }, row) => nodes.set(id, { id, column, row }));
      return { name: wave === Infinity ? "In or behind a cycle" : `Wave ${wave}`, issues: placed };
    });
  const edges = issues.flatMap((issue): Edge[] => {
    const to = nodes.get(issue.id);
    return to ? before(issue).map((from) => ({ from, to })) : [];
  });
  return { columns, edges };
}

function meanRow(nodes: Node[]): number {
  return nodes.length === 0
    ? Number.MAX_SAFE_INTEGER
    : nodes.reduce((sum, { row }) => sum + row, 0) / nodes.length;
}

/** An edge as an SVG path with its arrowhead. It passes columns between their rows, so never seems to touch a card. */
export function pathOf({ from, to }: Edge, sizes: Sizes): string {
  const [x1, y1] = [leftOf(from.column, sizes) + sizes.cardWidth, topOf(from.row) + cardHeight / 2];
  const [x2, y2] = [leftOf(to.column, sizes), topOf(to.row) + cardHeight / 2];
  const start = `M${x1} ${y1}`;
  const head = "m-5 -4l5 4l-5 4";
  const bend = sizes.gap / 2;
  if (to.column === from.column + 1)
    return `${start}C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}${head}`;

  const lane = topOf(to.row) - rowGap / 2;
  // An edge of a cycle points left, so it turns tightly enough to stay within the margin.
  const [reach, turn] = to.column > from.column ? [sizes.gap, bend] : [0, 14];
  return (
    `${start}C${x1 + turn} ${y1} ${x1 + turn} ${lane} ${x1 + reach} ${lane}H${x2 - reach}` +
    `C${x2 - turn} ${lane} ${x2 - turn} ${y2} ${x2} ${y2}${head}`
  );
}
