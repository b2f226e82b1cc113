import { useId } from "react";
import type { Choices } from "../ui/Filter";

interface Props {
  label: string;
  value: string;
  choices: Choices;
  onChange: (value: string) => void;
  required?: boolean;
}

/** A select that also offers the current value, since a hand-edited file may hold one outside the choices. */
export function ChoiceField({ label, value, choices, onChange, required }: Props) {
  const id = useId();
  const unlisted = !choices.some(([choice]) => choice === value);
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <select
        id={id}
        value={value}
        required={required}
        onChange={({ target }) => onChange(target.value)}
        className="control"
      >
        {unlisted && <option value={value}>{value}</option>}
        {choices.map(([choice, words]) => (
          <option key={choice} value={choice}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}
