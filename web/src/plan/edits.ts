// What the form of an issue or a milestone holds, and what of that is sent.
import type { PlanDefinition, PlanDetail } from "../api/types";

export const blank = {
  id: "",
  title: "",
  milestone: "",
  priority: "p2",
  objective: "",
  problem: "",
  outcome: "",
  acceptance_criteria: [] as string[],
  validation: [] as string[],
  depends_on: [] as string[],
  scope: [] as string[],
  owner: "",
  why: "",
  profile: "",
  evidence_required: [] as string[],
  non_scope: [] as string[],
  current_state: "",
  desired_state: "",
  risk: "",
  risks: [] as string[],
  serves: [] as string[],
  parallel_safe: true,
  order: "",
  slug: "",
};

export type Values = typeof blank;
export type Key = keyof Values;
export type Value = Values[Key];

export interface Draft {
  typed: Partial<Values>;
  /** What the record said of each typed key when the typing began. */
  seen: Partial<Values>;
}

export const noDraft: Draft = { typed: {}, seen: {} };

const keys = Object.keys(blank) as Key[];

export function valuesOf(record: Partial<PlanDetail>): Values {
  const given: Partial<Record<Key, Value | null>> = { ...record, order: record.order?.toString() };
  return Object.fromEntries(keys.map((key) => [key, given[key] ?? blank[key]])) as Values;
}

function tidy(value?: Value): Value | undefined {
  if (Array.isArray(value)) return value.map((item) => item.trim()).filter(Boolean);
  return typeof value === "string" ? value.trim() : value;
}

function same(one?: Value, other?: Value): boolean {
  return JSON.stringify(tidy(one)) === JSON.stringify(tidy(other));
}

export function withTyped({ typed, seen }: Draft, key: Key, value: Value, saved: Values): Draft {
  return { typed: { ...typed, [key]: value }, seen: { [key]: saved[key], ...seen } };
}

export function changedKeys({ typed }: Draft, saved: Values): Key[] {
  return keys.filter((key) => key in typed && !same(typed[key], saved[key]));
}

/** The edited keys that somebody else has meanwhile changed to a different value. */
export function clashesOf(draft: Draft, saved: Values): Key[] {
  return changedKeys(draft, saved).filter((key) => !same(draft.seen[key], saved[key]));
}

export function keepingMine({ typed, seen }: Draft, key: Key, saved: Values): Draft {
  return { typed, seen: { ...seen, [key]: saved[key] } };
}

export function takingTheirs({ typed, seen }: Draft, key: Key): Draft {
  const without = (values: Partial<Values>) =>
    Object.fromEntries(Object.entries(values).filter(([name]) => name !== key));
  return { typed: without(typed), seen: without(seen) };
}

/** The changed keys, as the API takes them. */
export function changesOf(draft: Draft, saved: Values): PlanDefinition {
  const sent = (key: Key) => (key === "order" ? Number(draft.typed.order) : tidy(draft.typed[key]));
  return Object.fromEntries(changedKeys(draft, saved).map((key) => [key, sent(key)]));
}
