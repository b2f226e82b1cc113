import { api } from "../api/client";
import { isFinal } from "../api/types";
import { connect, onLost, onNotice } from "../live/connection";
import { checkSession, hasTests, visitor } from "./session";

/** Checks the session whenever it may have changed, and listens for notices only while there is one. */
export function watchSession(): void {
  api.use({
    onResponse({ response, schemaPath }) {
      if (response.status === 401 && schemaPath !== "/session") checkSession();
    },
  });
  onLost(checkSession); // an EventSource does not say why it ended
  addEventListener("focus", checkSession); // another tab may have signed in
  onNotice(({ topic, state }) => {
    const mayBringTests = topic === "reset" || (state && isFinal(state));
    if (mayBringTests && !hasTests.get()) checkSession();
  });

  let disconnect: (() => void) | undefined;
  visitor.subscribe(() => {
    disconnect?.();
    disconnect = visitor.get()?.session && connect();
  });
  checkSession();
}
