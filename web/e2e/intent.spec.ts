import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { write } from "./plan";

test("an intent shows its records, and that it no longer holds", async ({ page, server }) => {
  const fields = {
    statement: "Nobody waits",
    cancelled: true,
    superseded_by: "instant",
    non_goals: ["A new till"],
  };
  const records =
    "satisfaction:\n  - id: scan\n    criterion: A scan is quick\n    evidence: command\n    ref: make bench\n";
  write(server, "intents", "quick", fields, records);
  await page.goto(server.page("/plan/intents"));
  const intents = page.getByRole("list", { name: "Intents" });
  for (const text of [
    "Cancelled",
    "Superseded by instant",
    "A new till",
    "A scan is quick (command: make bench)",
  ]) {
    await expect(intents).toContainText(text);
  }
});
