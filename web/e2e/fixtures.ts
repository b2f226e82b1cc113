import { test as base, expect, type Page } from "@playwright/test";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { adminToken, Server } from "./server";

export const configuration = readFileSync(new URL("majordomus.yaml", import.meta.url), "utf8");

export const test = base.extend<{ server: Server; auth: boolean }>({
  // Whether the server asks for tokens.
  auth: [false, { option: true }],
  // Besides its own checks, each test fails on an uncaught error, a dialog or a breach of the page's policy.
  server: async ({ context, auth }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("dialog", (dialog) => {
      faults.push(`a dialog opened: ${dialog.message()}`);
      void dialog.dismiss();
    });

    const server = new Server(configuration, auth ? adminToken : undefined);
    try {
      await server.start();
      await use(server);
    } finally {
      await server.remove();
    }
    expect(faults).toEqual([]);
  },
});

export function region(page: Page, name: string) {
  return page.getByRole("region", { name, exact: true });
}

export function rows(page: Page) {
  return page.getByRole("list", { name: "Executions" }).getByRole("listitem");
}

export function ledgerLine(ts: string, event: string, payload: object): string {
  return JSON.stringify({ ts, event, head: "NONE", ...payload });
}

export async function signIn(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
}

/** Holds back the requests to an address, until the returned function is called. */
export async function hold(page: Page, address: Parameters<Page["route"]>[0]): Promise<() => void> {
  const release = new AbortController();
  const released = once(release.signal, "abort");
  await page.route(address, (route) => released.then(() => route.continue()));
  return () => release.abort();
}
