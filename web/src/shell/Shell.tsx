import {
  Activity,
  Braces,
  FolderGit2,
  History,
  KeyRound,
  ListTodo,
  MessagesSquare,
  Milestone,
  Play,
  Server,
  ShieldCheck,
} from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Link, useLocation } from "wouter";
import { apiUrl } from "../api/base";
import { Account } from "../session/Account";
import { useSession } from "../session/session";
import { ConnectionStatus } from "./ConnectionStatus";
import { RepositorySummary } from "./RepositorySummary";

const sections = [
  { path: "/executions", name: "Executions", icon: Activity },
  { path: "/verified", name: "Verified", icon: ShieldCheck },
  { path: "/tasks", name: "Tasks", icon: ListTodo },
  { path: "/plan", name: "Plan", icon: Milestone },
  { path: "/history", name: "History", icon: History },
  { path: "/run", name: "Run", icon: Play },
  { path: "/advisors", name: "Advisors", icon: MessagesSquare },
  { path: "/checkout", name: "Checkout", icon: FolderGit2 },
  { path: "/workers", name: "Workers", icon: Server },
];
const adminSections = [...sections, { path: "/tokens", name: "Tokens", icon: KeyRound }];

const entryClass =
  "flex h-8 shrink-0 items-center gap-1.5 rounded-md px-1.5 md:gap-2 md:px-2.5 font-medium text-muted hover:text-ink aria-[current]:bg-raised aria-[current]:text-ink";

export function Shell({ children }: { children: ReactNode }) {
  const [path] = useLocation();
  const { role } = useSession();
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    scrollTo(0, 0);
  }, [path]);

  return (
    <div className="min-h-dvh md:grid md:grid-cols-[12.5rem_minmax(0,1fr)]">
      <nav
        aria-label="Main"
        className="flex gap-0.5 border-b max-md:flex-wrap md:overflow-y-auto bg-surface p-2 md:sticky md:top-0 md:h-dvh md:flex-col md:border-r md:border-b-0"
      >
        <button type="button" onClick={() => main.current?.focus()} className="sr-only focus:not-sr-only">
          Skip to the content
        </button>
        <Link href="/" className="flex h-8 shrink-0 items-center gap-2 px-2 font-semibold md:mb-3">
          <img src="favicon.svg" alt="" className="size-5" />
          <span className="max-md:sr-only">Majordomus</span>
        </Link>
        {(role === "admin" ? adminSections : sections).map(({ path: href, name, icon: Icon }) => (
          <Link
            key={href}
            href={href}
            aria-current={`${path}/`.startsWith(`${href}/`) ? "page" : undefined}
            className={entryClass}
          >
            <Icon aria-hidden className="max-sm:hidden" />
            {name}
          </Link>
        ))}
        <a href={apiUrl("swagger/")} className={`${entryClass} md:mt-auto`}>
          <Braces aria-hidden className="max-sm:hidden" />
          API
        </a>
        <Account />
      </nav>
      <div>
        <header className="sticky top-0 z-20 flex h-12 items-center gap-2 border-b bg-canvas px-4 sm:gap-3 md:px-6">
          <RepositorySummary />
          <ConnectionStatus />
        </header>
        <main ref={main} tabIndex={-1} className="outline-none">
          {children}
        </main>
      </div>
    </div>
  );
}
