import type { NewToken } from "../api/types";
import { createStore } from "../lib/store";
import { visitor } from "./session";

/** The token just made. It is kept outside React, since the first token ends the session and so unmounts the page. */
export const freshToken = createStore<(NewToken & { first: boolean }) | undefined>(undefined);

// A secret is not left behind for whoever signs in next.
let signedIn = false;
visitor.subscribe(() => {
  if (signedIn) freshToken.set(undefined);
  signedIn = visitor.get()?.session?.open === false;
});
