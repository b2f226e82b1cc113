import { expect } from "@playwright/test";
import { auditBothWays } from "./audit";
import { rows, test } from "./fixtures";
import { writeIssue, writeMilestone } from "./plan";

test("the board fits a laptop, marks the next issue, and keeps its place on Back", async ({
  page,
  server,
}) => {
  writeMilestone(server, "M1");
  for (let number = 10; number < 50; number++) writeIssue(server, `I${number}`);
  writeIssue(server, "I50", { cancelled: true });
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto(server.page("/plan/board"));
  const board = page.getByRole("group", { name: "Board" });
  await expect(board.getByRole("region", { name: "Cancelled" })).toBeVisible();
  expect(await board.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  await expect(board.getByRole("link", { name: "Next" })).toHaveText([/I10/]);

  await board.evaluate((element) => element.scrollTo(0, 2000));
  await board.getByRole("link", { name: "I30" }).click();
  await expect(page.getByRole("heading", { name: "Title of I30" })).toBeVisible();
  await page.goBack();
  await expect(board.getByRole("link", { name: "I30" })).toBeInViewport();
  await auditBothWays(page);
});

test("the palette finds a commit and a path", async ({ page, server }) => {
  const commit = server.git("rev-parse", "--short", "HEAD");
  await server.run("write");
  await server.run("fail");
  for (const text of [commit, "README.md"]) {
    await page.goto(server.page("/workers"));
    await page.getByRole("button", { name: "Go to" }).click();
    await page.keyboard.insertText(text);
    await expect(page.getByRole("option", { selected: true })).toContainText(text);
    await page.keyboard.press("Enter");
    await expect(rows(page)).toHaveText([/Write the records/]);
  }
});
