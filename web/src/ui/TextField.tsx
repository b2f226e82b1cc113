import { type ComponentProps, useId } from "react";

/** A labelled text of a form. Ctrl+Enter sends the form. */
export function TextField({
  label,
  hint,
  ...props
}: { label: string; hint?: string } & ComponentProps<"textarea">) {
  const id = useId();
  return (
    <div className="flex flex-col gap-1">
      <div className="flex flex-wrap items-baseline gap-x-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        <span id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </span>
      </div>
      <textarea
        id={id}
        rows={2}
        aria-describedby={`${id}-hint`}
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
            event.currentTarget.form?.requestSubmit();
        }}
        className="control"
        {...props}
      />
    </div>
  );
}

/** What was typed in a field, or nothing if it is blank. */
export function textIn(form: FormData, name: string): string | undefined {
  const value = form.get(name);
  return (typeof value === "string" && value.trim()) || undefined;
}

export function linesIn(form: FormData, name: string): string[] | undefined {
  return textIn(form, name)
    ?.split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
