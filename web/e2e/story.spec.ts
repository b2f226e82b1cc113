import { expect } from "@playwright/test";
import { auditBothWays } from "./audit";
import { region, signIn, test } from "./fixtures";
import { adminToken } from "./server";

test.use({ auth: true });

test("a story says who acted, what a checkpoint said, which rules refused, and what was concluded", async ({
  page,
  server,
}) => {
  const task_id = await server.startTask("Count the till");
  await server.execute("task.checkpoint", { task_id, body: "The coins are <b>counted</b>." });
  await server.execute("task.finish", { task_id, outcome: "completed" });
  const input = { kind: "conclusion", subject: "Rounding", statement: "Round half to even." };
  const body = JSON.stringify({ capability: "reasoning.record", input });
  await server.call("POST", "/executions?wait=50s", body, { "Majordomus-Task": task_id });
  await server.execute("reasoning.record", { ...input, statement: "Of no task." });

  await page.goto(server.page(`/tasks/${task_id}`));
  await signIn(page, adminToken);
  await expect(region(page, "Story").getByRole("listitem")).toContainText([
    /Finish refused.*Unmet: .*note_present.*by admin/,
    /Checkpoint.*The coins are <b>counted<\/b>\..*by admin/,
    /Task started.*by admin/,
  ]);
  await expect(region(page, "Reasoning records").getByRole("article")).toHaveText([/Round half to even/]);
  await auditBothWays(page);
});
