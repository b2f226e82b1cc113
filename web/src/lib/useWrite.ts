import { type QueryKey, useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { answer, ApiError } from "../api/client";
import type { Execution } from "../api/types";
import { createStore } from "./store";

/** The request of a write, which is answered with its execution. */
export type WriteRequest = Parameters<
  typeof answer<Pick<Execution, "id" | "state" | "error" | "diagnostics"> & { output?: unknown }>
>[0];

type Warned = Pick<Execution, "id" | "diagnostics"> & { carried?: boolean };

/** The last write's warnings. They are kept outside the form, which often unmounts once its write succeeds. */
export const warned = createStore<Warned | undefined>(undefined);

/** Keeps the last write's warnings for the page that the write leads to. */
export function carryWarnings(): void {
  const write = warned.get();
  if (write) warned.set({ ...write, carried: true });
}

/** Drops the warnings as a page is left, unless they are carried to the next. */
export function leaveWarnings(): void {
  const write = warned.get();
  warned.set(write?.carried ? { ...write, carried: false } : undefined);
}

interface Options {
  /** The queries to refetch afterwards, even after a refusal. The write stays pending until they are back. */
  changes?: QueryKey[];
  /** Called on success, even if the form has left the page. */
  done?: () => void;
}

/** A write that fails unless its execution succeeded, and whose warnings are shown. */
export function useWrite<Input = void>(
  send: (input: Input) => WriteRequest,
  { changes = [], done }: Options = {},
) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: async (input: Input) => {
      warned.set(undefined);
      const execution = await answer(send(input));
      const { id, state, error } = execution;
      const diagnostics = execution.diagnostics.filter(({ severity }) => severity !== "info");
      if (error) throw new ApiError(error);
      if (state !== "succeeded") throw new Error(`nothing is written: the execution is ${state}`);
      if (diagnostics.length > 0) warned.set({ id, diagnostics });
      return execution;
    },
    onSuccess: done,
    onSettled: () => Promise.all(changes.map((queryKey) => client.invalidateQueries({ queryKey }))),
  });
}

export interface Outcome {
  isError: boolean;
  isSuccess: boolean;
  reset: () => void;
}

/** Clears a finished request's error or success message. A pending request is left alone. */
export function withdraw({ isError, isSuccess, reset }: Outcome): void {
  if (isError || isSuccess) reset();
}

/** Clears a finished request's error or success message as soon as `facts` changes. */
export function useWithdrawal({ isError, isSuccess, reset }: Outcome, facts: unknown): void {
  const now = JSON.stringify([facts]);
  const atEnd = useRef<string>(undefined);
  useEffect(() => {
    atEnd.current = isError || isSuccess ? (atEnd.current ?? now) : undefined;
    if (atEnd.current && atEnd.current !== now) reset();
  }, [isError, isSuccess, now, reset]);
}
