import { expect, type Page } from "@playwright/test";
import { auditBothWays } from "./audit";
import { hold, region, test } from "./fixtures";
import { longAgo, writeIssue, writeMilestone } from "./plan";

function tab(page: Page, name: string) {
  return page.getByRole("navigation", { name: "Plan" }).getByRole("link", { name });
}

function cards(page: Page, column: string) {
  return region(page, column).getByRole("listitem");
}

test("an empty plan says what to do, and a hand edit shows with no reload", async ({ page, server }) => {
  await page.clock.install();
  await page.goto(server.page("/plan"));
  await expect(page.getByText("majordomus plan new milestone")).toBeVisible();
  await auditBothWays(page);

  writeMilestone(server, "M1");
  writeIssue(server, "I1", { completed_at: longAgo }, "evidence:\n  - covers: tests\n    command: make\n");
  writeIssue(server, "I2", { depends_on: ["I1"] });
  writeIssue(server, "I3", { cancelled: true });
  await page.clock.fastForward(5000);
  await expect(region(page, "Milestones")).toContainText(/ActiveM1.*1 of 2 issues done/);
  await expect(region(page, "Next")).toContainText("I2");
  await expect(region(page, "Files")).toContainText("Valid");
  await auditBothWays(page);

  await page.getByRole("link", { name: "Title of M1" }).click();
  await expect(region(page, "Issues").getByRole("listitem")).toHaveText([
    /^DoneI1/,
    /^CancelledI3/,
    /^ReadyI2/,
  ]);
  await expect(region(page, "Moves")).toBeHidden();
  await auditBothWays(page);
});

test("the board and the graph share filters that live in the URL", async ({ page, server }) => {
  writeMilestone(server, "M1");
  writeMilestone(server, "M2");
  writeIssue(server, "I1");
  writeIssue(server, "I2", { depends_on: ["I1"], title: "Mend the <b>till</b>" });
  writeIssue(server, "I3", { depends_on: ["I1", "I2"], milestone: "M2" });
  await page.goto(server.page("/plan/board"));
  await expect(cards(page, "Blocked")).toHaveText([/<b>till<\/b>Waits for I1/, /I3/]);
  await server.execute("plan.transition", { id: "I1", move: "start" });
  await expect(cards(page, "Active")).toHaveText([/I1/]);
  await auditBothWays(page);

  await tab(page, "Graph").click();
  const arrows = page.getByRole("group", { name: "Dependency graph" }).locator("svg > g");
  await expect(cards(page, "Wave 2")).toHaveText([/I3.*Blocked.*Depends on I1, I2/]);
  await expect(arrows.first().locator("path")).toHaveCount(3);
  await cards(page, "Wave 1").getByRole("link").focus();
  await expect(arrows.last().locator("path")).toHaveCount(2);
  await auditBothWays(page);

  await page.getByLabel("Milestone").selectOption("M1");
  await expect(region(page, "Wave 2")).toBeHidden();
  await page.getByLabel("Find").fill("TILL");
  await page.keyboard.press("Enter");
  await tab(page, "Board").click();
  await expect(page).toHaveURL(server.page("/plan/board?find=TILL&milestone=M1"));
  await page.reload();
  await expect(page.getByRole("group", { name: "Board" }).getByRole("listitem")).toHaveText([/I2/]);
  await page.getByLabel("Status").selectOption("DONE");
  await expect(page.getByText("No issue matches")).toBeVisible();

  await page.goto(server.page("/plan/graph?milestone=M9"));
  await expect(page.getByRole("alert")).toContainText("M9");
});

test("a bad file is named with its line, and the rest is still shown", async ({ page, server }) => {
  writeMilestone(server, "M1");
  writeIssue(server, "I1", { depends_on: ["I2"] });
  writeIssue(server, "I2", { depends_on: ["I1"] });
  server.write(".ai/repo/project/issues/I3.yaml", "id: I3\nthis is no key\n");
  await page.goto(server.page("/plan/graph"));
  await expect(page.getByRole("note")).toContainText("issues/I3.yaml:2");
  await expect(cards(page, "In or behind a cycle")).toHaveCount(2);
  await auditBothWays(page);

  await page.getByRole("link", { name: "See 2 failures" }).click();
  await expect(cards(page, "Findings")).toHaveText([/^Failure.*I1 -> I2 -> I1/, /^Failure.*I3\.yaml:2/]);
  await auditBothWays(page);
  await page.getByRole("link", { name: "Open I1" }).click();
  await expect(region(page, "Status")).toContainText("In or behind a cycle");
  await expect(region(page, "Findings")).toContainText("form a cycle");

  await page.goto(server.page("/plan/issues/I3"));
  await expect(page.getByRole("alert")).toContainText("I3.yaml:2");
  // The error stays while the page asks again.
  const release = await hold(page, `${server.url}/plan/issues/I3`);
  const asked = page.waitForRequest(`${server.url}/plan/issues/I3`);
  await server.run("fail");
  await asked;
  await expect(page.getByRole("alert")).toBeVisible();
  writeIssue(server, "I3"); // no sooner, or a request from before the hold could read it
  release();
  await expect(region(page, "Status")).toContainText("Ready");
});

test("an intent is proposed, and a second with its id is refused", async ({ page, server }) => {
  await page.goto(server.page("/plan/intents"));
  await expect(page.getByText("No intents yet")).toBeVisible();
  const propose = async () => {
    await page.getByLabel("Statement").fill("The till always adds up");
    await page.getByRole("button", { name: "Propose" }).click();
  };
  await propose();
  await expect(page.getByRole("list", { name: "Intents" })).toContainText("the-till-always-adds-up.yaml");
  await expect(page.getByLabel("Statement")).toBeEmpty();
  await propose();
  await expect(page.getByRole("alert")).toContainText("the-till-always-adds-up");
  await auditBothWays(page);

  await page.goto(server.page("/history"));
  await page.getByRole("link", { name: "the-till-always-adds-up" }).click();
  await expect(page).toHaveURL(server.page("/plan/intents"));
});

test("of 2,000 issues only those near the view are drawn, and Tab reaches the rest", async ({
  page,
  server,
}) => {
  writeMilestone(server, "M1");
  for (let n = 1000; n < 3000; n++)
    writeIssue(server, `I${n}`, { depends_on: n < 1050 ? [] : [`I${n - 50}`] });
  for (const [view, name] of [
    ["board", "Board"],
    ["graph", "Dependency graph"],
  ]) {
    await page.goto(server.page(`/plan/${view}`));
    const grid = page.getByRole("group", { name });
    await grid.evaluate((element) => element.scrollTo(element.scrollWidth, element.scrollHeight));
    await expect(grid.getByRole("link", { name: /^I2998/ })).toBeInViewport();
    expect(await grid.getByRole("link").count()).toBeLessThan(200);
  }
  await page.goto(server.page("/plan/board"));
  await page.getByRole("link", { name: /^I2999/ }).focus();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: /^I1000/ })).toBeFocused();
  await expect(page.getByRole("link", { name: /^I1001/ })).toBeInViewport();
});
