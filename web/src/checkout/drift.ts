import type { RepositoryStatus } from "../api/types";

/** How far the checkout is from its upstream, in words. Empty when it is level. */
export function driftOf({ behind, ahead }: RepositoryStatus): string {
  return [behind && `${behind} behind`, ahead && `${ahead} ahead`].filter(Boolean).join(", ");
}
