import { test as base, expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { Server } from "./server";

export const configuration = readFileSync(new URL("majordomus.yaml", import.meta.url), "utf8");

export const test = base.extend<{ server: Server }>({
  // Besides its own checks, each test fails on an uncaught error, a dialog or a breach of the page's policy.
  server: async ({ context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("dialog", (dialog) => {
      faults.push(`a dialog opened: ${dialog.message()}`);
      void dialog.dismiss();
    });

    const server = new Server(configuration);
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
