import { useEffect } from "react";
import { useLocation } from "wouter";
import { forgetKeys } from "../api/idempotency";
import { leaveWarnings } from "../lib/useWrite";

let shown: string | undefined;

/** Forgets idempotency keys and write warnings when the path changes. Signing in again on the same path keeps them. */
export function useFreshPage(): void {
  const [path] = useLocation();
  useEffect(() => {
    if (path === shown) return;
    shown = path;
    forgetKeys();
    leaveWarnings();
  }, [path]);
}
