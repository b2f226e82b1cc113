import type { LucideIcon } from "lucide-react";
import { type ReactNode, useId } from "react";

interface PageProps {
  title: string;
  /** What the browser's tab says, where that is more than the title. */
  tabTitle?: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, tabTitle = title, subtitle, actions, children }: PageProps) {
  return (
    <div className="mx-auto flex max-w-360 flex-col gap-4 p-4 md:px-6 md:py-5">
      <title>{`${tabTitle} · Majordomus`}</title>
      <header className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="min-w-0 grow basis-40">
          <h1 className="text-lg/8 font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {subtitle && <div className="flex flex-wrap items-center gap-x-3 text-muted">{subtitle}</div>}
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}

export function Card({ children }: { children: ReactNode }) {
  return <div className="min-w-0 overflow-clip rounded-lg border bg-surface">{children}</div>;
}

interface PanelProps {
  title: string;
  /** Shown beside the title. */
  tools?: ReactNode;
  /** The content reaches the panel's edges, as a list does. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, tools, flush, children }: PanelProps) {
  const heading = useId();
  return (
    <Card>
      <section aria-labelledby={heading}>
        <div className="flex min-h-10 flex-wrap items-center gap-x-3 gap-y-1 border-b px-3 py-1">
          <h2 id={heading} className="font-semibold wrap-anywhere">
            {title}
          </h2>
          {tools}
        </div>
        <div className={flush ? undefined : "flex flex-col gap-3 p-3"}>{children}</div>
      </section>
    </Card>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}) {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-3 px-4 py-14 text-center text-muted">
      <span className="rounded-lg border bg-canvas p-2.5">
        <Icon aria-hidden className="size-5" />
      </span>
      <h2 className="text-base font-semibold wrap-anywhere text-ink">{title}</h2>
      {children}
    </div>
  );
}

/** Hidden for the first 300 ms. It does not fade in, since half-faded text would lack contrast. */
export function Loading() {
  return (
    <p
      role="status"
      className="px-4 py-14 text-center text-muted transition-opacity delay-300 duration-0 starting:opacity-0"
    >
      Loading…
    </p>
  );
}

export function Facts({ children }: { children: ReactNode }) {
  return <dl className="grid grid-cols-[fit-content(40%)_1fr] gap-x-4 gap-y-0.5 leading-6">{children}</dl>;
}

/** One line of Facts. With nothing to say, it is left out. */
export function Fact({ name, children }: { name: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <>
      <dt className="min-w-20 wrap-anywhere text-muted">{name}</dt>
      <dd className="min-w-0 wrap-anywhere">{children}</dd>
    </>
  );
}
