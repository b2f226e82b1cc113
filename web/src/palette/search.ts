import type { ReactNode } from "react";

/** Somewhere that the palette can go. */
export interface Place {
  href: string;
  title: string;
  /** Its name or id, where that is not the title. */
  code?: string;
  /** Shown at the end of its row. */
  note?: ReactNode;
}

export interface Group {
  name: string;
  places: Place[];
  /** How many are offered before anything is typed. */
  atFirst: number;
}

const mostOfAGroup = 8;

/** From 0, for no match, to 3, for the whole of a name. */
function score({ title, code = "" }: Place, text: string): number {
  const names = [code.toLowerCase(), title.toLowerCase()];
  if (names.includes(text)) return 3;
  if (names.some((name) => name.startsWith(text))) return 2;
  return text.split(/\s+/).every((word) => names.some((name) => name.includes(word))) ? 1 : 0;
}

/** The best places of each group, and the group with the best one first. Equals keep their order. */
export function search(groups: Group[], typed: string): Pick<Group, "name" | "places">[] {
  const text = typed.trim().toLowerCase();
  return groups
    .map(({ name, places, atFirst }) => {
      const found = places
        .map((place) => ({ place, score: text ? score(place, text) : 1 }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, text ? mostOfAGroup : atFirst);
      return { name, places: found.map(({ place }) => place), best: found[0]?.score ?? 0 };
    })
    .filter(({ best }) => best > 0)
    .sort((a, b) => b.best - a.best);
}
