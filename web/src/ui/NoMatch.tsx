import { SearchX } from "lucide-react";
import { Link } from "wouter";
import { buttonClass } from "./Button";
import { Empty } from "./Layout";

/** A list that its filters have emptied, with a hint, and a link to all of it. */
export function NoMatch({ noun, all, children }: { noun: string; all: string; children?: string }) {
  return (
    <Empty icon={SearchX} title={`No ${noun} matches`}>
      {children && <p>{children}</p>}
      <Link href={all} className={buttonClass()}>
        Clear the filters
      </Link>
    </Empty>
  );
}
