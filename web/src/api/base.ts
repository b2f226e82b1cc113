// The server writes <base href>, so that the Cockpit works under any path prefix.

/** The path of the Cockpit, with no slash at its end. */
export const routerBase = new URL(document.baseURI).pathname.replace(/\/$/, "");

/** The address of a path in the API, which is served one level above the Cockpit. */
export function apiUrl(path = ""): string {
  return new URL(`../${path}`, document.baseURI).href;
}
