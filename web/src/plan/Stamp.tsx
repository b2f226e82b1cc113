import { RelativeTime } from "../ui/Time";

/** A time from a file. A bare date, or whatever else was typed, is shown as it stands. */
export function Stamp({ at }: { at: string }) {
  const exact = /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:?\d\d)$/.test(at) && !Number.isNaN(Date.parse(at));
  return exact ? <RelativeTime at={at} /> : at;
}
