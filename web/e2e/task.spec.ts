import { expect, type Page } from "@playwright/test";
import { auditBothWays } from "./audit";
import { ledgerLine, region, test } from "./fixtures";

function rules(page: Page) {
  return page.getByRole("list", { name: "Rules" }).getByRole("listitem");
}

const note = "# Objective\nCount it.\n# Current State\nIt adds up.\n# Next Action\nNone.";

test("a task's page follows it from its start to a finish with proof", async ({ page, server }) => {
  const task_id = await server.startTask("Count the till");
  server.write("stray.txt");
  await page.goto(server.page(`/tasks/${task_id}`));
  await expect(rules(page).first()).toContainText(/^Fail.*stray\.txt.*tasks scope --add/);

  await server.execute("task.scope", { task_id, add: ["stray.txt"] });
  await server.execute("task.checkpoint", { task_id, body: "Half is counted." });
  await server.execute("decision.record", { task_id, decision: "Count in cents", why: "Floats drift" });
  await server.execute("question.open", { task_id, question: "Are coins counted?" });
  await server.execute("task.finish", { task_id, outcome: "completed", note });
  await expect(rules(page).first()).toContainText(/^Pass/);
  await expect(region(page, "Verdict")).toContainText("Contract not met");
  await expect(region(page, "Contract")).toContainText(
    /was refused .* by no_open_blockers, verification_ran/,
  );
  await expect(region(page, "State")).toContainText("Waiting on 1 open question");
  await expect(region(page, "Notes")).toContainText("Half is counted.");
  await expect(region(page, "Decisions")).toContainText("Count in centsFloats drift");
  await auditBothWays(page);

  await page.getByLabel("Answer to: Are coins counted?").fill("Yes.");
  await page.getByRole("button", { name: "Answer" }).click();
  await expect(rules(page).nth(2)).toContainText(/^Passno_open_blockers/);

  server.write(".git/go-on");
  const run = await server.call<{ id: string }>(
    "POST",
    "/executions?wait=50s",
    JSON.stringify({ capability: "command.wait" }),
    { "Majordomus-Task": task_id },
  );
  await server.execute("task.finish", { task_id, outcome: "completed", note, verify_execution: run.id });
  await expect(region(page, "State")).toContainText("Completed");
  await expect(region(page, "Verdict")).toContainText("Contract met5 pass, 1 skipped");
  await expect(region(page, "Notes").getByRole("heading", { name: "Next Action" })).toBeVisible();
  await expect(region(page, "Runs").getByRole("listitem")).toHaveText([/^Succeeded.*wait/]);
  await expect(region(page, "Story").getByRole("listitem")).toContainText([
    "Task finished",
    "Answer",
    "Finish refused",
    "Question",
    "Decision",
    "Checkpoint",
    "Scope widened",
    "Task started",
  ]);
  await auditBothWays(page);

  await page.getByRole("link", { name: "Open the run" }).click();
  await expect(page).toHaveURL(server.page(`/executions/${run.id}`));
  await page.getByRole("link", { name: task_id }).click();
  await page.getByRole("link", { name: "Open in the history" }).click();
  await page.getByRole("link", { name: task_id }).first().click();
  await expect(page).toHaveTitle(/^Completed: Count the till/);
});

test("what only another checkout knows is unknown, and no pass", async ({ page, server }) => {
  const script = 'majordomus start "Fix the cart" --scope cart && echo "$NOTE" | majordomus handover';
  expect(await server.clone("laptop").sh(script, { NOTE: note })).toBe(0);
  await page.goto(server.page("/tasks"));
  await page.getByRole("link", { name: "Fix the cart" }).click();
  await expect(rules(page)).toHaveText([
    /^Unknown.*own checkout/,
    /^Unknown/,
    /^Pass/,
    /^Unknown/,
    /^Pass/,
    /^Skipped/,
  ]);
  await expect(region(page, "Verdict")).toContainText("Contract unknown3 unknown");
  await auditBothWays(page);

  await page.route("**/check", (route) => route.abort());
  await server.run("fail");
  await expect(region(page, "Verdict")).toContainText("could not be checked");
  await expect(rules(page)).toHaveCount(0);
});

test("imported tasks show their own rules, and the notes that are missing", async ({ page, server }) => {
  const line = (event: string, task_id: string, payload = {}) =>
    ledgerLine("2020-01-05T10:00:00Z", event, { task_id, ...payload });
  await server.importLines(
    ...["t-1", "t-2", "t-3"].map((id) => line("task.started", id)),
    line("task.finished", "t-1", {
      outcome: "completed",
      contract: { note_integrity: "pass", scope_integrity: "waived" },
      verify: { command: "make test", exit: 0, seconds: 61 },
    }),
    line("task.handed_over", "t-2", { handover_path: "handovers/gone.md", closed: 1 }),
    line("task.finished", "t-3", { outcome: "partial", contract: { note_integrity: "pass" } }),
    line("task.checkpoint", "t-4"),
  );
  await page.goto(server.page("/tasks/t-1"));
  await expect(rules(page)).toHaveText(["Passnote_integrity", "Unknownscope_integrity"]);
  await expect(region(page, "Verdict")).toContainText("Contract unknown");
  await expect(region(page, "Contract")).toContainText("make test, exited with 0 after 1m 1s");

  await page.goto(server.page("/tasks/t-2"));
  await expect(region(page, "Verdict")).toContainText("Not judged");
  await page.getByRole("button", { name: "Handover" }).click();
  await expect(region(page, "Notes")).toContainText(/its file was not.*gone\.md/);
  await auditBothWays(page);

  await page.goto(server.page("/tasks/t-3"));
  await expect(region(page, "Verdict")).toContainText("Not held to the whole contract");

  await page.goto(server.page("/tasks/t-4"));
  await expect(page.getByRole("alert")).toContainText("there is no task");
  await page.getByRole("link", { name: "in the history" }).click();
  await expect(page.getByRole("link", { name: "Checkpoint" })).toBeVisible();
});
