import { useSyncExternalStore } from "react";
import { answer, api, faultOf } from "../api/client";
import { queryClient } from "../api/queries";
import type { Fault, Session } from "../api/types";
import { forgetDrafts, secretDraft } from "../lib/drafts";
import { createStore } from "../lib/store";

/** Who the server takes this browser for. With neither field, nobody is signed in. */
interface Visitor {
  session?: Session;
  /** Why a session ended, or why the server could not say. */
  fault?: Fault;
}

/** Empty until the server first answers. */
export const visitor = createStore<Visitor | undefined>(undefined);

export function useVisitor(): Visitor | undefined {
  return useSyncExternalStore(visitor.subscribe, visitor.get);
}

/** The session, for what is drawn inside SessionGate. */
export function useSession(): Session {
  const session = useVisitor()?.session;
  if (!session) throw new Error("nobody is signed in");
  return session;
}

/** Whether some run has its tests on record. It comes with the session, so that the menu is whole when first drawn. */
export const hasTests = createStore(false);

export function useHasTests(): boolean {
  return useSyncExternalStore(hasTests.subscribe, hasTests.get);
}

/** Whether the server has a forge, or receivers of notices. */
export const hasDeliveries = createStore(false);

export function useHasDeliveries(): boolean {
  return useSyncExternalStore(hasDeliveries.subscribe, hasDeliveries.get);
}

export function identityOf(session?: Session): string {
  return session ? `${session.name} ${session.role} ${session.open}` : "";
}

function settle(next: Visitor): void {
  hasTests.set(next.session?.has_tests ?? false);
  hasDeliveries.set(next.session?.has_deliveries ?? false);
  const before = visitor.get();
  if (next.session && identityOf(next.session) === identityOf(before?.session)) return;
  queryClient.clear();
  forgetDrafts(secretDraft);
  visitor.set(next);
}

// Requests to /session run one at a time, so that an old answer never undoes a newer sign-in.
let turn: Promise<unknown> = Promise.resolve();
let checkWaits = false;

function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const result = turn.then(task);
  turn = result.catch(() => undefined);
  return result;
}

/** Asks the server who this is. Only its 401 ends a session: an outage does not. */
export function checkSession(): void {
  if (checkWaits) return;
  checkWaits = true;
  void inTurn(async () => {
    checkWaits = false;
    const before = visitor.get();
    try {
      settle({ session: await answer(api.GET("/session", { signal: AbortSignal.timeout(10_000) })) });
    } catch (error) {
      const fault = faultOf(error);
      if (fault.code !== "unauthorized") {
        if (!before) settle({ fault }); // an outage shows only if the server has never answered
      } else if (before?.session) {
        settle({ fault }); // the session has just ended: say why
      } else if (before?.fault?.code !== "unauthorized") {
        settle({}); // nobody was signed in, and there is no reason to keep showing
      }
    }
  });
}

async function tradeForCookie(token: string): Promise<void> {
  settle({ session: await answer(api.POST("/session", { body: { token } })) });
}

export function signIn(token: string): Promise<void> {
  return inTurn(() => tradeForCookie(token));
}

/** Runs a task that may end this session. If it returns a token, signs in with that before any other session check. */
export function handOver(task: () => Promise<string | undefined>): Promise<void> {
  return inTurn(async () => {
    const token = await task();
    if (token) await tradeForCookie(token);
  }).finally(checkSession);
}

export function signOut(): Promise<void> {
  return inTurn(async () => {
    try {
      await answer(api.DELETE("/session"));
    } catch (error) {
      if (faultOf(error).code !== "unauthorized") throw error;
    }
    forgetDrafts();
    settle({});
  });
}
