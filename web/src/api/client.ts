import createClient from "openapi-fetch";
import { apiUrl } from "./base";
import { formatJson, isObject, parseJson } from "./json";
import type { paths } from "./schema";
import type { Fault } from "./types";

export const api = createClient<paths>({
  baseUrl: apiUrl(),
  headers: { Accept: "application/json", "Majordomus-Client": "cockpit" },
  bodySerializer: (body) => formatJson(body),
});

api.use({
  // Inputs and outputs may hold integers that the browser's own parser would round.
  onResponse({ response }) {
    response.json = async () => parseJson(await response.text());
  },
});

/** A request that the server refused, or that never reached it. */
export class ApiError extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

export function faultOf(error: unknown): Fault {
  if (error instanceof ApiError) return error.fault;
  return { code: "internal", message: error instanceof Error ? error.message : String(error) };
}

/** The body of a successful answer. Anything else is thrown as an ApiError. */
export async function answer<T>(request: Promise<{ data?: T; error?: unknown; response: Response }>) {
  const { data, error, response } = await request.catch((cause: unknown) => {
    throw cause instanceof ApiError ? cause : unavailable("the server did not answer");
  });
  if (data !== undefined || response.status === 204) return data as T;
  if (isObject(error) && isObject(error.error)) throw new ApiError(error.error as Fault);
  throw unavailable(`the server, or a proxy before it, answered with status ${response.status}`);
}

function unavailable(message: string): ApiError {
  return new ApiError({
    code: "unavailable",
    message,
    suggestion: "Check that majordomus serve is running.",
  });
}
