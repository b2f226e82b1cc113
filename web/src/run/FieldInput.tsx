import { type ChangeEvent, type KeyboardEvent, useId } from "react";
import { formatJson, plainText } from "../api/json";
import { Prose } from "../ui/Prose";
import type { Field } from "./fields";

const hints: Partial<Record<Field["kind"], string>> = {
  integer: "integer",
  number: "number",
  list: "one a line",
  json: "JSON",
};

interface Props {
  field: Field;
  text: string;
  error?: string;
  onChange: (text: string) => void;
}

export function FieldInput({ field, text, error, onChange }: Props) {
  const id = useId();
  const notes = [field.required && "required", field.secret && "secret, never stored", hints[field.kind]];
  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-center gap-2">
        {field.kind === "boolean" && (
          <input
            id={id}
            type="checkbox"
            name={field.name}
            aria-describedby={`${id}-help`}
            checked={text === "true"}
            onChange={({ target }) => onChange(String(target.checked))}
            className="size-4 accent-accent-solid"
          />
        )}
        <label htmlFor={id} className="font-mono font-medium wrap-anywhere">
          {field.name}
        </label>
        <span className="text-xs text-muted">{notes.filter(Boolean).join(" · ")}</span>
      </div>
      {field.kind !== "boolean" && <Control id={id} {...{ field, text, error, onChange }} />}
      <div id={`${id}-help`} className="text-xs/5 empty:hidden">
        {error && <p className="text-bad">{error}</p>}
        {field.description && (
          <p className="text-muted">
            <Prose text={field.description} />
          </p>
        )}
      </div>
    </div>
  );
}

function Control({ id, field, text, error, onChange }: Props & { id: string }) {
  const common = {
    id,
    name: field.name,
    value: text,
    required: field.required,
    "aria-invalid": error !== undefined,
    "aria-describedby": `${id}-help`,
    className: "control font-mono",
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>) =>
      onChange(target.value),
  };

  if (field.kind === "choice") {
    return (
      <select {...common}>
        {field.initial === "" && <option value="">{field.required ? "Choose…" : "Not set"}</option>}
        {field.choices.map((choice) => (
          <option key={formatJson(choice)} value={formatJson(choice)}>
            {plainText(choice)}
          </option>
        ))}
      </select>
    );
  }
  if (field.secret) return <input {...common} type="password" autoComplete="new-password" />;
  // Not type="number", which rounds, and changes under the mouse wheel.
  if (field.kind === "integer" || field.kind === "number") return <input {...common} autoComplete="off" />;

  // Even a short string gets a textarea, since an input would drop the line breaks in what is pasted.
  const short = field.kind === "string";
  function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    if (!short && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }
  return (
    <textarea
      {...common}
      rows={Math.min(16, Math.max(short ? 1 : 4, text.split("\n").length))}
      spellCheck={false}
      autoCapitalize="off"
      onKeyDown={submitOnEnter}
    />
  );
}
