import { expect, type Page } from "@playwright/test";
import type { Execution } from "../src/api/types";
import { auditBothWays } from "./audit";
import { configuration, region, test } from "./fixtures";
import { writeIssue, writeMilestone } from "./plan";
import type { Server } from "./server";

function button(page: Page, name: string) {
  return page.getByRole("main").getByRole("button", { name, exact: true });
}

async function runsOf(server: Server, capability: string): Promise<Execution[]> {
  return (await server.call<{ items: Execution[] }>("GET", `/executions?capability=${capability}`)).items;
}

/** The next write reaches the server, and its answer does not come back. */
async function loseAnswer(page: Page, address: string, proxyStatus?: number): Promise<void> {
  let lost = false;
  await page.route(address, async (route) => {
    if (lost || route.request().method() === "GET") return route.continue();
    lost = true;
    await route.fetch();
    await (proxyStatus ? route.fulfill({ status: proxyStatus, body: "Bad gateway" }) : route.abort());
  });
}

test("Done after a failed validation shows its warning, until the page is left", async ({ page, server }) => {
  writeMilestone(server, "M1");
  writeIssue(server, "I1", { validation: ["test ! -e broken"] });
  server.git("add", ".");
  server.git("commit", "--quiet", "--message", "Plan");
  await server.execute("plan.transition", { id: "I1", move: "start" });
  await server.clone("laptop").sh("majordomus plan prove I1; touch broken; majordomus plan prove I1");
  await page.goto(server.page("/plan/issues/I1"));
  await button(page, "Done").click();
  await expect(region(page, "Warnings")).toContainText(/done by its files, but.*failed/);
  await auditBothWays(page);

  await page.getByRole("link", { name: "Workers" }).click();
  await expect(region(page, "Warnings")).toBeHidden();
});

test("a record that could not be committed says so", async ({ page, server }) => {
  await server.declare(`${configuration}  other: {run: "true"}\nrecords: {commit: true}\n`, "command.other");
  server.write(".git/refs/heads/main.lock");
  await page.goto(server.page("/plan/intents"));
  await page.getByLabel("Statement").fill("The till adds up");
  await button(page, "Propose").click();
  await expect(region(page, "Warnings")).toContainText("written but not committed");
  await button(page, "Dismiss").click();
  await expect(region(page, "Warnings")).toBeHidden();

  await expect(page.getByText("Proposed.", { exact: true })).toBeVisible();
  await page.getByLabel("Statement").fill("Another");
  await expect(page.getByText("Proposed.", { exact: true })).toBeHidden();
});

test("a run that is sent again after a lost answer starts once, and the next starts anew", async ({
  page,
  server,
}) => {
  await page.goto(server.page("/run/fail"));
  await loseAnswer(page, `${server.url}/executions`);
  await button(page, "Run").click();
  await expect(page.getByRole("alert")).toContainText("not known whether this was done");
  await button(page, "Run").click();
  await expect(page).toHaveURL(/executions\/x-/);
  expect(await runsOf(server, "command.fail")).toHaveLength(1);

  await page.goBack();
  await button(page, "Run").click();
  await expect(page).toHaveURL(/executions\/x-/);
  expect(await runsOf(server, "command.fail")).toHaveLength(2);
});

test("a record that is sent again after a proxy's error is written once", async ({ page, server }) => {
  await page.goto(server.page("/plan/intents"));
  await loseAnswer(page, `${server.url}/intents`, 502);
  await page.getByLabel("Statement").fill("The till adds up");
  await button(page, "Propose").click();
  await expect(page.getByRole("alert")).toContainText(/502.*not known whether this was done/);
  const first = await server.latest();
  await button(page, "Propose").click();
  await expect(page.getByText("Proposed.", { exact: true })).toBeVisible();
  expect((await server.latest()).id).toBe(first.id);
});

test("a double click writes once, even if the first is answered in between", async ({ page, server }) => {
  writeMilestone(server, "M1");
  writeIssue(server, "I1", { evidence_required: ["tests", "docs"] });
  server.write(".git/go-on");
  await server.run("wait");
  await page.goto(server.page("/plan/issues/I1"));
  await page.getByText("Record a run that has passed").click();
  await button(page, "Record").click();
  await expect(region(page, "Proof")).toContainText("1 proven");
  await expect(button(page, "Record")).toBeEnabled();
  await button(page, "Record").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(page, "Start").click();
  await expect(button(page, "Verify")).toBeEnabled();
  expect(await runsOf(server, "plan.evidence")).toHaveLength(1);
});

test("a refusal is withdrawn when its cause is gone", async ({ page, server }) => {
  writeMilestone(server, "M1");
  writeIssue(server, "I1");
  await page.route("**/transition", async (route) => {
    await server.execute("plan.transition", { id: "I1", move: "start" });
    await route.continue();
  });
  await page.goto(server.page("/plan/issues/I1"));
  await button(page, "Start").click();
  await expect(page.getByRole("alert")).toContainText("ACTIVE already");
  await server.execute("plan.transition", { id: "I1", move: "verify" });
  await expect(page.getByRole("alert")).toBeHidden();
});
