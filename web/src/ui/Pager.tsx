import { Link } from "wouter";
import { buttonClass } from "./Button";

export function Pager({ newest, older }: { newest?: string; older?: string }) {
  if (!newest && !older) return null;
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      {Object.entries({ Newest: newest, Older: older }).map(
        ([name, href]) =>
          href && (
            <Link key={name} href={href} onClick={() => scrollTo(0, 0)} className={buttonClass()}>
              {name}
            </Link>
          ),
      )}
    </nav>
  );
}
