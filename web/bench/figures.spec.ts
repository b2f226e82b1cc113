import { expect } from "@playwright/test";
import { configuration, region, test } from "../e2e/fixtures";
import { writeIssue, writeMilestone } from "../e2e/plan";
import { measureScrolling } from "./frames";

test("a log of a million lines", async ({ page, server }) => {
  await page.goto(server.page(`/executions/${(await server.run("million")).id}`));
  await expect(region(page, "Log")).toContainText("1,000,000 lines");
  await region(page, "Log").getByRole("button", { name: "Follow" }).click();
  await measureScrolling("Log", region(page, "Log").getByRole("group"));
});

test("20,000 changed paths", async ({ page, server }) => {
  const heap = "{effect: repository_mutation, run: mkdir heap && cd heap && seq 20000 | xargs touch}";
  await server.declare(`${configuration}  heap: ${heap}\n`, "command.heap");
  await page.goto(server.page(`/executions/${(await server.run("heap")).id}`));
  await expect(region(page, "Changed paths")).toContainText("20,000 added");
  await measureScrolling("Paths", region(page, "Changed paths").getByRole("group"));
});

test("a plan of 2,000 issues", async ({ page, server }) => {
  writeMilestone(server, "M1");
  for (let n = 1000; n < 3000; n++)
    writeIssue(server, `I${n}`, { depends_on: n < 1050 ? [] : [`I${n - 50}`] });
  for (const [view, name] of Object.entries({ board: "Board", graph: "Dependency graph" })) {
    await page.goto(server.page(`/plan/${view}`));
    await measureScrolling(name, page.getByRole("group", { name }));
  }
});

test("the first load", async ({ page, server }) => {
  const { id } = await server.run("write");
  const session = await page.context().newCDPSession(page);
  const pages = {
    "/": "Ended lately",
    "/executions": "Write the records",
    [`/executions/${id}`]: "create mode",
    "/run": "From a terminal",
    "/plan": "No plan yet",
  };
  for (const [route, text] of Object.entries(pages)) {
    await session.send("Network.clearBrowserCache");
    await page.goto(server.page(route));
    await expect(page.getByText(text)).toBeVisible();
    const [files = 0, answers = 0] = await page.evaluate(() => {
      const entries = performance.getEntries().filter((entry) => entry instanceof PerformanceResourceTiming);
      return [true, false].map((own) =>
        entries
          .filter(({ name }) => name.includes("/cockpit/") === own)
          .reduce((sum, { transferSize }) => sum + transferSize / 1000, 0),
      );
    });
    console.log(`First load of ${route}: ${files.toFixed()} KB of files, ${answers.toFixed()} KB of answers`);
    expect.soft(files, route).toBeLessThan(200);
  }
});
