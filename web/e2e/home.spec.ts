import { expect } from "@playwright/test";
import { auditBothWays } from "./audit";
import { configuration, region, test } from "./fixtures";
import { writeIssue, writeMilestone } from "./plan";

test("the home page follows HEAD, runs, failures, questions and the plan", async ({ page, server }) => {
  await page.goto(server.url);
  await expect(region(page, "HEAD")).toContainText("Nothing to verify");
  await expect(region(page, "Failed last")).toContainText("Nothing has failed");
  await expect(region(page, "Next issue")).toContainText("No plan yet");

  writeMilestone(server, "M1");
  writeIssue(server, "I1");
  await server.declare(`${configuration}  gate: {run: test -e .git/open}\nverify: [gate]\n`, "command.gate");
  server.git("add", ".");
  server.git("commit", "--quiet", "--message", "Plan");
  await server.run("gate");
  const task_id = await server.startTask("Count the till");
  await server.execute("question.open", { task_id, question: "Which currency?" });
  await server.run("watch", { name: "you" }, "0s");
  await expect(region(page, "HEAD")).toContainText(/Not verified.*gate/);
  await expect(region(page, "Failed last")).toContainText("gate");
  await expect(region(page, "Next issue")).toContainText("Title of I1");
  await expect(region(page, "Running")).toContainText("Watch the shop");
  await expect(region(page, "Open questions")).toContainText(/Which currency\?.*Count the till/);
  await auditBothWays(page);

  // An edit is no part of HEAD.
  server.write(".git/open");
  await server.run("gate");
  server.write("README.md", "edited");
  await page.reload();
  await expect(region(page, "HEAD")).toContainText(/Verified.*Uncommitted changes are left out/);
  await expect(region(page, "Failed last")).toContainText("A later run passed");
});

test("on a narrow screen the menu opens, and closes behind a link", async ({ page, server }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(server.url);
  const workers = page.getByRole("link", { name: "Workers" });
  await page.getByRole("button", { name: "Menu" }).click();
  await workers.click();
  await expect(page).toHaveURL(server.page("/workers"));
  await expect(workers).toBeHidden();
});
