import { expect } from "@playwright/test";
import { auditBothWays } from "./audit";
import { configuration, region, signIn, test } from "./fixtures";
import { adminToken } from "./server";

const gated = `${configuration}  gate: {run: test -e .git/open}\nverify: [gate]\n`;

test("the header and Home say which of them is about the work tree", async ({ page, server }) => {
  await server.declare(gated, "command.gate");
  const header = page.getByRole("banner");
  await page.goto(server.url);
  await expect(header).toContainText("work tree: not verified");
  await expect(region(page, "HEAD")).toContainText("No run counts yet: gate");
  await auditBothWays(page);

  await server.run("gate");
  await expect(header).toContainText("work tree: check failed");
  server.write(".git/open");
  await server.run("gate");
  await expect(header).toContainText("work tree: verified");
  await expect(page.getByRole("note")).toContainText(/work tree is verified, and HEAD is not.*Commit/);
  await auditBothWays(page);

  server.git("commit", "--quiet", "--all", "--message", "Declare the gate");
  await page.reload();
  await expect(region(page, "HEAD")).toContainText("Passed: gate");
  await expect(header).not.toContainText("work tree");
  await expect(page.getByRole("note")).toBeHidden();
});

test("a pass on another branch does not make up for a failure", async ({ page, server }) => {
  await server.declare(gated, "command.gate");
  server.git("commit", "--quiet", "--all", "--message", "Declare the gate");
  await server.run("gate");
  server.write(".git/open");
  server.git("switch", "--quiet", "--create", "other");
  server.write("README.md", "mended");
  await server.run("gate");
  const passes = page.waitForResponse((response) => response.url().includes("state=succeeded"));
  await page.goto(server.url);
  expect(await (await passes).json()).toMatchObject({ items: [] });
  await expect(region(page, "HEAD")).toContainText("Failed: gate");
  await expect(region(page, "Failed last")).not.toContainText("A later run passed");

  server.git("switch", "--quiet", "main");
  await server.run("gate");
  await expect(region(page, "Failed last")).toContainText("A later run passed");
});

test("Home shows a long run that has just failed", async ({ page, server }) => {
  const slow = "  slow: {run: 'until [ -e .git/go-on ]; do sleep 0.05; done; exit 1'}\n";
  await server.declare(configuration + slow, "command.slow");
  await server.run("slow", {}, "0s");
  for (let count = 0; count < 5; count++) await server.run("fail");
  await page.goto(server.url);
  await expect(region(page, "Failed last")).toContainText("Run the tests");
  server.write(".git/go-on");
  await expect(region(page, "Failed last")).toContainText("slow");
  await expect(region(page, "Ended lately").getByRole("listitem").first()).toContainText("slow");
});

test("an active task is red only for what refused it, with the reasons of then", async ({ page, server }) => {
  const task_id = await server.startTask("Count the till");
  await page.goto(server.page(`/tasks/${task_id}`));
  await expect(region(page, "Verdict")).toContainText("Contract still open2 to do");
  await expect(page.locator("main .text-bad")).toHaveCount(0);

  const note = "# Objective\nCount it.\n# Current State\nIt adds up.\n# Next Action\nNone.";
  const { id } = await server.run("fail");
  await server.execute("task.finish", { task_id, outcome: "completed", note, verify_execution: id });
  const reasons = page.getByRole("list", { name: "Why it was refused" }).getByRole("listitem");
  await expect(reasons).toHaveText([new RegExp(`^verification_ran: .*${id}`)]);
  const rules = page.getByRole("list", { name: "Rules" }).getByRole("listitem");
  await expect(rules.filter({ hasText: /^Fail/ })).toHaveText([/verification_ran/]);
  await auditBothWays(page);
});

test.describe("with authentication", () => {
  test.use({ auth: true });

  test("a resumed task credits its start to whoever started it", async ({ page, server }) => {
    await server.clone("ann", await server.issue("ann", "operator")).sh("majordomus start Count --scope lib");
    const task_id = (await server.latest()).task_id ?? "";
    await server
      .clone("bob", await server.issue("bob", "operator"))
      .sh(`majordomus start --resume ${task_id}`);
    await page.goto(server.page(`/tasks/${task_id}`));
    await signIn(page, adminToken);
    await expect(page.locator("main header")).toContainText(/ann, started.*resumed by bob/);
  });
});
