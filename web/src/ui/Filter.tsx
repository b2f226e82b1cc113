import { type ComponentProps, useState } from "react";

export type Choices = (readonly [value: string, label: string])[];

export interface FilterProps {
  label: string;
  /** Empty when the filter is off. */
  value: string;
  onApply: (value: string) => void;
}

export function frameClass(active: boolean): string {
  return `control flex items-center gap-2 py-0 pr-1 text-muted -outline-offset-1 outline-accent focus-within:outline-2 ${active ? "border-accent" : ""}`;
}

export const fieldClass = "h-7.5 w-full min-w-0 bg-surface text-ink outline-none placeholder:text-muted";

/** It applies on Enter, on leaving the field, and when it is emptied. */
export function TextFilter({ label, value, onApply, ...props }: FilterProps & ComponentProps<"input">) {
  const [draft, setDraft] = useState<string>();

  function apply(text = value) {
    setDraft(undefined);
    if (text !== value) onApply(text.trim());
  }
  return (
    <label className={frameClass(value !== "")}>
      {label}
      <input
        {...props}
        type="search"
        spellCheck={false}
        autoCapitalize="off"
        value={draft ?? value}
        onChange={({ target }) => (target.value ? setDraft(target.value) : apply(""))}
        onBlur={() => apply(draft)}
        onKeyDown={(event) => {
          if (event.key === "Enter") apply(draft);
        }}
        className={fieldClass}
      />
    </label>
  );
}

interface ChoiceProps extends FilterProps {
  choices: Choices;
  /** The words for choosing none. */
  none?: string;
}

export function ChoiceFilter({ label, value, onApply, choices, none = "Any" }: ChoiceProps) {
  const unlisted = value !== "" && !choices.some(([choice]) => choice === value);
  return (
    <label className={frameClass(value !== "")}>
      {label}
      <select value={value} onChange={({ target }) => onApply(target.value)} className={fieldClass}>
        <option value="">{none}</option>
        {unlisted && <option>{value}</option>}
        {choices.map(([choice, words]) => (
          <option key={choice} value={choice}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}
