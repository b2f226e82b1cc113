import { X } from "lucide-react";
import { useState } from "react";
import { ChoiceFilter, type Choices, fieldClass, type FilterProps, frameClass } from "./Filter";

type Props = Omit<FilterProps, "label">;

const exact = "exact";
const spans: Choices = [
  ["1h", "An hour ago"],
  ["24h", "24 hours ago"],
  ["7d", "7 days ago"],
  ["30d", "30 days ago"],
  [exact, "Date and time…"],
];

export function SinceFilter(props: Props) {
  return <TimeFilter {...props} label="Since" seconds="00" />;
}

/** Includes the chosen minute to its end. */
export function UntilFilter(props: Props) {
  return <TimeFilter {...props} label="Until" seconds="59.999" />;
}

/** A span back from now, or a local time, which the URL holds in UTC so that a link means the same everywhere. */
function TimeFilter({ label, value, onApply, seconds }: FilterProps & { seconds: string }) {
  // What is in the field while it is not yet a time.
  const [draft, setDraft] = useState<string>();
  const local = draft ?? localMinute(value);

  function apply(text: string) {
    setDraft(undefined);
    onApply(text);
  }

  if (local === undefined) {
    const choose = (choice: string) => (choice === exact ? setDraft("") : apply(choice));
    return <ChoiceFilter label={label} value={value} choices={spans} onApply={choose} />;
  }
  return (
    <div className={`${frameClass(value !== "")} col-span-2`}>
      {label}
      <input
        type="datetime-local"
        aria-label={label}
        autoFocus={draft === ""}
        min="1970-01-01T00:00"
        max="9998-12-31T23:59"
        value={local}
        onChange={({ target }) => {
          if (target.value && target.validity.valid)
            apply(new Date(`${target.value}:${seconds}`).toISOString());
          else setDraft(target.value);
        }}
        className={fieldClass}
      />
      <button
        type="button"
        aria-label={`Clear ${label.toLowerCase()}`}
        onClick={() => apply("")}
        className="flex size-6 shrink-0 items-center justify-center rounded-sm hover:text-ink"
      >
        <X aria-hidden />
      </button>
    </div>
  );
}

/** Only for a time with an offset: a browser would read any other as local, and the server as UTC. */
function localMinute(value: string): string | undefined {
  const time = new Date(value);
  if (!/T.*(Z|[+-]\d\d:\d\d)$/.test(value) || Number.isNaN(time.getTime())) return undefined;
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000); // toISOString prints UTC
  return shifted.toISOString().slice(0, "YYYY-MM-DDTHH:mm".length);
}
