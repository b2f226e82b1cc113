import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { Button } from "./Button";

/** The foot of a panel's list, which loads its next page if it has one. */
export function More({ of: list, children }: { of?: UseInfiniteQueryResult; children: string }) {
  if (!list?.hasNextPage) return null;
  return (
    <div className="flex justify-center border-t p-1.5">
      <Button variant="quiet" aria-busy={list.isFetchingNextPage} onClick={() => void list.fetchNextPage()}>
        {children}
      </Button>
    </div>
  );
}
