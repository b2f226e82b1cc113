import { expect } from "@playwright/test";
import { declareAdvisors } from "./advisors";
import { region, test } from "./fixtures";

test("advisors are asked, seen to disagree, concluded from and cancelled", async ({ page, server }) => {
  await page.goto(server.page("/advisors"));
  await expect(page.getByText("codex: {adapter: codex-exec}")).toBeVisible();
  await declareAdvisors(server);
  const roster = region(page, "Declared advisors").getByRole("listitem");
  await expect(roster.filter({ hasText: "absent" })).toContainText("not installed");

  await page.getByLabel("Question").fill("Cache the prices?");
  await page.getByText("Add a hypothesis").click();
  await page.getByLabel("Facts").fill("The page takes 2 s.\n\nThere are 40 tills.\n");
  await page.getByLabel("slow").uncheck();
  await page.getByRole("button", { name: "Ask" }).click();
  await expect(region(page, "Outcome")).toContainText("The advisors disagree");
  await expect(region(page, "Outcome").getByRole("listitem")).toHaveText([
    "Supports keen",
    "Opposes wary",
    "No answer from broken",
  ]);
  await expect(region(page, "wary")).toContainText("<img src=x onerror=alert(1)>");
  await expect(region(page, "broken")).toContainText("unexpected argument '--output-schema'");
  await expect(region(page, "What was asked").getByRole("listitem")).toHaveText([
    "The page takes 2 s.",
    "There are 40 tills.",
  ]);

  await page.getByRole("textbox", { name: "Conclusion" }).fill("Cache for a minute.");
  await page.getByRole("button", { name: "Record", exact: true }).click();
  await expect(region(page, "Reasoning records")).toContainText("Cache for a minute.");
  expect(server.git("grep", "--untracked", "-l", "Cache for a minute.")).toMatch(
    /^\.ai\/repo\/reasoning\/.+\.json$/,
  );

  await page.getByRole("link", { name: "See the execution" }).click();
  await page.getByRole("link", { name: "See the answers" }).click();
  await expect(region(page, "keen")).toContainText("A cache pays");

  await page.getByRole("link", { name: "Advisors", exact: true }).click();
  await expect(region(page, "Recent consultations")).toContainText("The advisors disagree");
  await expect(roster.filter({ hasText: "keen" })).toContainText(/Completed.*49 of 50 calls left/);
  await page.getByLabel("Question").fill("And the stock?");
  for (const name of ["keen", "wary", "broken"]) await page.getByLabel(name).uncheck();
  await page.getByRole("button", { name: "Ask" }).click();
  await expect(region(page, "slow")).toContainText("Running");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(region(page, "slow")).toContainText("Cancelled");
});

test("a skill has its own group on the Run page, and its run can be reproduced", async ({ page, server }) => {
  await declareAdvisors(server);
  await page.goto(server.page("/run"));
  await page
    .getByRole("heading", { name: "Skills" })
    .locator("..")
    .getByRole("link", { name: /tidy/ })
    .click();
  await page.getByLabel("instructions").fill("Gently");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(region(page, "Reproduce")).toContainText("majordomus run skill.tidy instructions=Gently");
});
