import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from "react";

interface Labels {
  label: string;
  hint?: string;
}

function Labelled({ id, label, hint, children }: Labels & { id: string; children: ReactNode }) {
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
      {children}
    </div>
  );
}

export function submitOnCtrlEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit();
}

/** A labelled text of a form. Ctrl+Enter sends the form. */
export function TextField({ label, hint, ...props }: Labels & ComponentProps<"textarea">) {
  const id = useId();
  return (
    <Labelled {...{ id, label, hint }}>
      <textarea
        id={id}
        rows={2}
        aria-describedby={`${id}-hint`}
        onKeyDown={submitOnCtrlEnter}
        className="control"
        {...props}
      />
    </Labelled>
  );
}

/** A labelled line of a form, for what is not prose. */
export function LineField({ label, hint, ...props }: Labels & ComponentProps<"input">) {
  const id = useId();
  return (
    <Labelled {...{ id, label, hint }}>
      <input
        id={id}
        aria-describedby={`${id}-hint`}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        className="control"
        {...props}
      />
    </Labelled>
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
