import { expect } from "@playwright/test";
import { auditBothWays } from "./audit";
import { ledgerLine, rows, test } from "./fixtures";

test.use({ timezoneId: "Asia/Tokyo" });

test("an imported ledger is narrowed to local times, on each of its pages", async ({ page, server }) => {
  const minutes = Array.from({ length: 90 }, (_, minute) => minute);
  await server.importLines(
    ...minutes.map((minute) =>
      ledgerLine(new Date(Date.UTC(2020, 0, 5, 1, minute, 30)).toISOString(), "plan_start", {
        issue: `I${minute}`,
      }),
    ),
  );
  const entries = page.locator("main ol > li");
  await page.goto(server.page("/history"));
  for (const [name, time] of [
    ["Since", "2020-01-05T10:10"],
    ["Until", "2020-01-05T11:09"],
  ] as const) {
    await page.getByRole("combobox", { name }).selectOption("Date and time…");
    await page.getByLabel(name, { exact: true }).fill(time);
  }
  await expect(page).toHaveURL(/since=2020-01-05T01%3A10/);
  await page.reload();
  await expect(page.getByLabel("Until", { exact: true })).toHaveValue("2020-01-05T11:09");
  await page.getByRole("button", { name: "Show older" }).click();
  await expect(entries).toHaveCount(60);
  await expect(entries.first()).toContainText("I69");
  await expect(entries.last()).toContainText("I10");
  await auditBothWays(page);

  await page.getByRole("button", { name: "Clear until" }).click();
  await expect(entries.first()).toContainText("I89");
});

test("executions are listed up to a time, and a bad one is named", async ({ page, server }) => {
  const { created_at } = await server.run("write");
  await server.run("fail");
  const until = new Date(Date.parse(created_at) + 1).toISOString();
  await page.goto(server.page(`/executions?until=${until}`));
  await expect(rows(page)).toHaveText([/Write the records/]);
  await auditBothWays(page);
  await page.goto(server.page("/executions?until=soon"));
  await expect(page.getByRole("alert")).toContainText("until:");
});
