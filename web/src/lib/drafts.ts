// What a person has typed and not sent. A form leaves the page when its command is briefly
// undeclared or a sign-in ends, so drafts are kept outside it, in this tab's memory.
import { type SyntheticEvent, useCallback, useSyncExternalStore } from "react";
import { createStore } from "./store";
import { type Outcome, withdraw } from "./useWrite";

const drafts = createStore<ReadonlyMap<string, unknown>>(new Map());

/** The name prefix of drafts that hold secrets. They are forgotten when the sign-in changes. */
export const secretDraft = "secret ";

function keep(name: string, value: unknown): void {
  drafts.set(new Map(drafts.get()).set(name, value));
}

/** Forgets the drafts whose names have this prefix. */
export function forgetDrafts(prefix = ""): void {
  drafts.set(new Map([...drafts.get()].filter(([name]) => !name.startsWith(prefix))));
}

/** A state that outlives its component. */
export function useDraft<Value>(name: string, blank: Value) {
  const read = () => drafts.get().get(name) as Value | undefined;
  const value = useSyncExternalStore(drafts.subscribe, read) ?? blank;
  const change = (next: (before: Value) => Value) => keep(name, next(read() ?? blank));
  return [value, change] as const;
}

function fieldsOf(form: HTMLFormElement) {
  return [...form.querySelectorAll<HTMLInputElement>("textarea[name], input[name]:not([type])")];
}

/** Keeps the texts of a form with uncontrolled fields. Typing clears the last write's error or success message. */
export function useFormDraft(name: string) {
  const ref = useCallback(
    (form: HTMLFormElement | null) => {
      const texts = drafts.get().get(name) as Map<string, string> | undefined;
      if (!form || !texts) return;
      for (const field of fieldsOf(form)) {
        field.value = texts.get(field.name) ?? field.value;
        // What will be sent must not be folded away.
        if (field.value) field.closest("details")?.setAttribute("open", "");
      }
    },
    [name],
  );
  const propsFor = (write: Outcome) => ({
    ref,
    onInput({ currentTarget }: SyntheticEvent<HTMLFormElement>) {
      keep(name, new Map(fieldsOf(currentTarget).map((field) => [field.name, field.value])));
      withdraw(write);
    },
  });
  return { propsFor, discard: () => keep(name, undefined) };
}
