import { expect, type Page } from "@playwright/test";
import { once } from "node:events";
import { auditBothWays } from "./audit";
import { region, rows, signIn, test } from "./fixtures";

function reproduction(page: Page): Promise<string> {
  return region(page, "Reproduce").locator("pre").innerText();
}

test("a run from CI shows its job, and its commands reproduce it elsewhere", async ({ page, server }) => {
  const head = "c0ffee".padEnd(40, "0");
  const job = "https://ci.example.com/shop/-/jobs/42";
  await server
    .clone("runner")
    .sh("majordomus exec --variant linux deploy build=7 channel=stable token=hunter22", {
      GITLAB_CI: "true",
      CI_JOB_URL: job,
      CI_MERGE_REQUEST_IID: "12",
      CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: head,
    });
  const first = await server.latest();

  await page.goto(server.page("/executions"));
  await expect(rows(page)).toHaveText([/Deploy.*@linuxCI/]);
  await auditBothWays(page);
  await page.getByRole("link", { name: /^Deploy/ }).click();
  const origin = region(page, "Origin");
  await expect(origin).toContainText(/Reported.*runner.*linux.*#12.*c0ffee00/);
  await expect(origin.getByRole("link", { name: "jobs/42" })).toHaveAttribute("href", job);
  await expect(region(page, "Evidence")).toContainText("did not have the default parameters");
  await expect(region(page, "Input")).toContainText("custom");
  await auditBothWays(page);

  expect(await server.clone("laptop").sh(await reproduction(page))).toBe(0);
  const { capability, input, variant } = first;
  expect(await server.latest()).toMatchObject({
    capability,
    input,
    variant,
    checkout: expect.stringMatching(/laptop$/),
  });
});

test("an argv is shown as typed, and is reproduced in its folder", async ({ page, server }) => {
  server.write("my app/notes.txt");
  server.git("add", ".");
  server.git("commit", "--quiet", "--message", "Add an app");
  await server.clone("one").sh(`cd 'my app' && majordomus exec -- sh -c 'echo "$0" > out' "it's"`);
  const first = await server.latest();

  await page.goto(server.page(`/executions/${first.id}`));
  await expect(region(page, "Program")).toContainText(`sh -c 'echo "$0" > out' 'it'\\''s'`);
  await expect(region(page, "Evidence")).toContainText("not a declared command");
  await auditBothWays(page);

  expect(await server.clone("two").sh(await reproduction(page))).toBe(0);
  expect(await server.latest()).toMatchObject({
    input: first.input,
    checkout: expect.stringMatching(/two$/),
  });
});

test("a lost run is not called failed, and its replacement links to it", async ({ page, server }) => {
  server.variables = { MAJORDOMUS_REPORT_SILENCE: "1s" };
  await server.restart();
  await page.goto(server.page("/executions"));
  const laptop = server.clone("laptop");
  const reporter = laptop.begin("exec", "wait");
  const exited = once(reporter, "exit");
  try {
    await expect
      .poll(async () => (await server.latest().catch(() => undefined))?.log_bytes, { intervals: [50] })
      .toBeGreaterThan(0);
    reporter.kill("SIGSTOP");
    await expect(rows(page).first()).toContainText("Lost");
    // With the usual patience again, so that a slow machine does not lose the late report too.
    server.variables = {};
    await server.restart();
    await laptop.sh("touch .git/go-on");
    reporter.kill("SIGCONT");
    expect(await exited).toEqual([0, null]);
  } finally {
    reporter.kill("SIGKILL");
  }

  const { id, replaces } = await server.latest();
  await page.goto(server.page(`/executions/${id}`));
  await expect(region(page, "Result")).toContainText("Succeeded");
  await expect(page.getByText("replaces the lost execution")).toBeVisible();
  await auditBothWays(page);
  await page.getByRole("link", { name: replaces ?? "the lost execution" }).click();
  await expect(region(page, "Result")).toContainText("Lost");
  await expect(region(page, "Evidence")).toContainText("It gave no result (lost).");
});

test("a run in a sparse checkout is marked as partial, and is not evidence", async ({ page, server }) => {
  server.write("docs/guide.md");
  server.git("add", ".");
  server.git("commit", "--quiet", "--message", "Add a guide");
  await server.clone("laptop").sh("git sparse-checkout set lib && majordomus exec fail");
  await page.goto(server.page(`/executions/${(await server.latest()).id}`));
  await expect(region(page, "Ran on")).toContainText("partial");
  await expect(region(page, "Evidence")).toContainText("It ran on part of its content");
  await auditBothWays(page);
});

test("a log that was dropped is said to be, and is not offered", async ({ page, server }) => {
  const { id } = await server.run("fail");
  await server.restart("--keep-logs", "1s");
  await expect.poll(async () => (await server.latest()).log_pruned).toBe(true);
  await page.goto(server.page(`/executions/${id}`));
  await expect(region(page, "Log")).toContainText("The log was dropped");
  await expect(page.getByRole("link", { name: "Download the log" })).toHaveCount(0);
});

test.describe("with authentication", () => {
  test.use({ auth: true });

  test("a reporter follows and cancels its own report", async ({ page, server }) => {
    const token = await server.issue("ci", "reporter");
    const ended = server.clone("runner", token).sh('exec "$CLI" exec watch name=CI');
    await page.goto(server.page("/executions"));
    await signIn(page, token);
    await page.getByRole("link", { name: /^Watch the shop/ }).click();
    await expect(region(page, "Log")).toContainText("hello CI");
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(region(page, "Result")).toContainText("Cancelled");
    expect(await ended).not.toBe(0);
  });
});
