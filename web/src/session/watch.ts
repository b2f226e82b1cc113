import { api } from "../api/client";
import { connect, onLost } from "../live/connection";
import { checkSession, standing } from "./session";

/** Keeps the session true, and listens for notices only while there is one. */
export function watchSession(): void {
  api.use({
    onResponse({ response, schemaPath }) {
      if (response.status === 401 && schemaPath !== "/session") checkSession();
    },
  });
  onLost(checkSession); // an EventSource does not say why it ended
  addEventListener("focus", checkSession); // another tab may have signed in

  let disconnect: (() => void) | undefined;
  standing.subscribe(() => {
    disconnect?.();
    disconnect = standing.get()?.session && connect();
  });
  checkSession();
}
