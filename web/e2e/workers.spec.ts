import { expect } from "@playwright/test";
import type { ChildProcess } from "node:child_process";
import { hostname } from "node:os";
import { auditBothWays } from "./audit";
import { configuration, region, rows, test } from "./fixtures";
import { end } from "./process";
import { Temporal, temporalProgram } from "./temporal";

test("an isolated run names its revision, and is reproduced on that commit", async ({ page, server }) => {
  const isolated = `${configuration}  apart: {run: "true", workspace: isolated}\n`;
  server.git("branch", "old");
  await server.declare(isolated, "command.apart");
  server.git("commit", "--quiet", "--all", "--message", "Declare it");
  const commit = server.git("rev-parse", "HEAD");

  const { id } = await server.run("apart", { ref: "main" });
  await page.goto(server.page(`/executions/${id}`));
  await expect(region(page, "Origin")).toContainText(/Revisionmain.*throw-away/);
  await expect(region(page, "Reproduce")).not.toContainText("served checkout");
  const commands = region(page, "Reproduce").locator("pre");
  await expect(commands).toHaveText([
    `majordomus run apart ref=${commit}`,
    `git switch --detach ${commit} && majordomus exec apart`,
  ]);
  const laptop = server.clone("laptop");
  for (const script of await commands.allTextContents()) {
    expect(await laptop.sh(script)).toBe(0);
    expect(await server.latest()).toMatchObject({ repository: { commit } });
  }

  await page.goto(server.page(`/executions/${(await server.run("apart", { ref: "old" })).id}`));
  await expect(region(page, "Ran on")).toContainText(/old.*redefined/);
  await expect(commands).toHaveText([/^majordomus run/]);
});

test("a queued run waits for Temporal and for a worker, and then shows where it runs", async ({
  page,
  context,
  server,
}) => {
  test.skip(!temporalProgram && !process.env.CI, "It needs Temporal: run it through scripts/with-temporal.");
  const temporal = new Temporal();
  let worker: ChildProcess | undefined;
  try {
    await page.goto(server.page("/workers"));
    await expect(page.getByText("This server has no Temporal")).toBeVisible();
    await server.restart("--temporal", await temporal.reserve());
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("cannot be used");
    await expect(page.getByText("No command has a queue")).toBeVisible();

    const queued = `${configuration}  soak: {run: echo soaking; sleep 600, queue: big}\n`;
    await server.declare(queued, "command.soak");
    server.git("commit", "--quiet", "--all", "--message", "Declare it");
    const { id } = await server.run("soak", { ref: "main" }, "0s");
    const run = await context.newPage();
    await run.goto(server.page(`/executions/${id}`));
    await expect(region(run, "Queued for")).toContainText(server.git("rev-parse", "--short=8", "HEAD"));
    await expect(run.getByText("temporal_unavailable")).toBeVisible();
    await expect(region(page, "big")).toContainText("1 queued");

    await temporal.start();
    await expect(region(page, "big")).toContainText("No worker polls this queue");
    worker = server.clone("worker").begin("worker", "--queue", "big");
    await expect(region(run, "Log")).toContainText("soaking");
    await expect(region(run, "Origin")).toContainText(`Host${hostname()}Queuebig`);
    await expect(region(page, "big").getByRole("listitem")).toContainText(["Running" + hostname()]);
    await expect(region(page, "big").getByRole("link", { name: id })).toBeVisible();
    await auditBothWays(page);

    await page.getByRole("link", { name: "Executions", exact: true }).click();
    await expect(rows(page)).toContainText([`big · ${hostname()}`]);
    await run.getByRole("button", { name: "Cancel" }).click();
    await expect(rows(page)).toHaveText([/Cancelled.*main/]);
  } finally {
    await end(worker);
    await temporal.remove();
  }
});
