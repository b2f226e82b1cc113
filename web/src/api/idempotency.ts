import type { Middleware } from "openapi-fetch";
import { ApiError } from "./client";
import type { Fault } from "./types";

/** The idempotency key of each write whose outcome is unknown, by the write's method, URL and body. */
const unsettled = new Map<string, string>();

/** The method, URL and body of each write in flight, by the request's id. */
const asked = new Map<string, string>();

// crypto.randomUUID is missing on a page that came over plain HTTP.
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function unanswered(message: string): ApiError {
  return new ApiError({
    code: "unavailable",
    message: `${message}, so it is not known whether this was done`,
    suggestion: "Check that majordomus serve is running, and send it again. It will not be done twice.",
  });
}

function take(id: string): string | undefined {
  const write = asked.get(id);
  asked.delete(id);
  return write;
}

/** Gives every write a key. The same write goes under the same key until the server has told its outcome. */
export const idempotency: Middleware = {
  async onRequest({ id, request, schemaPath }) {
    if (request.method === "GET" || schemaPath === "/session") return;
    const write = `${request.method} ${request.url} ${await request.clone().text()}`;
    const key = unsettled.get(write) ?? newKey();
    unsettled.set(write, key);
    asked.set(id, write);
    request.headers.set("Idempotency-Key", key);
  },

  async onResponse({ id, response }) {
    const write = take(id);
    if (!write) return;
    const reading = response.clone().json() as Promise<{ error?: Fault } | undefined>;
    const body = await reading.catch(() => undefined);
    const succeeded = response.ok && (body !== undefined || response.status === 204);
    const refused = !response.ok && Boolean(body?.error?.code);
    if (!succeeded && !refused)
      throw unanswered(`the answer, with status ${response.status}, broke off or came from a proxy`);
    // After a refusal that names no execution, such as a 401, an earlier try may still have worked: keep the key.
    if (response.ok || body?.error?.execution_id) unsettled.delete(write);
  },

  onError({ id }) {
    return take(id) ? unanswered("the server did not answer") : undefined;
  },
};

/** From now on every write is a new one. */
export function forgetKeys(): void {
  unsettled.clear();
}
