import { type ReactNode, useEffect, useRef } from "react";
import { useLocation } from "wouter";
import { ConnectionStatus } from "./ConnectionStatus";
import { Navigation } from "./Navigation";
import { RepositorySummary } from "./RepositorySummary";
import { useFreshPage } from "./useFreshPage";
import { WriteWarnings } from "./WriteWarnings";

export function Shell({ children }: { children: ReactNode }) {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  useFreshPage();

  useEffect(() => {
    scrollTo(0, 0);
  }, [path]);

  return (
    <div className="min-h-dvh md:grid md:grid-cols-[12.5rem_minmax(0,1fr)]">
      <button
        type="button"
        onClick={() => main.current?.focus()}
        className="fixed top-2 left-2 z-30 h-8 rounded-md border bg-surface px-3 not-focus:sr-only"
      >
        Skip to the content
      </button>
      <Navigation />
      <div>
        <header className="sticky top-0 z-20 flex h-12 items-center gap-2 border-b bg-canvas px-4 sm:gap-3 md:px-6">
          <RepositorySummary />
          <ConnectionStatus />
        </header>
        <main ref={main} tabIndex={-1} className="outline-none">
          <WriteWarnings />
          {children}
        </main>
      </div>
    </div>
  );
}
