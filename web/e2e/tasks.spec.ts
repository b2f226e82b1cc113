import { expect, type Page } from "@playwright/test";
import { auditBothWays } from "./audit";
import { ledgerLine, region, signIn, test } from "./fixtures";

function tasks(page: Page, name: "Active" | "Ended") {
  return region(page, name).getByRole("listitem");
}

test("the list follows who works on what, and a question is answered there", async ({ page, server }) => {
  await page.goto(server.page("/tasks"));
  await expect(page.getByText("No tasks yet")).toBeVisible();
  await auditBothWays(page);

  const task_id = await server.startTask("Count the till");
  const laptop = server.clone("laptop");
  expect(
    await laptop.sh(
      'majordomus start "Fix the cart" --scope cart && majordomus question add "Is <b>VAT</b> included?"',
    ),
  ).toBe(0);
  await expect(tasks(page, "Active")).toHaveText([/Fix the cart1 question/, /Count the till/]);
  await server.execute("task.finish", { task_id, outcome: "no_match", note: "# Reason\nThere is no till." });
  await expect(tasks(page, "Ended")).toHaveText([/^No matchCount the till/]);
  await expect(tasks(page, "Active")).toHaveCount(1);
  await auditBothWays(page);

  const field = page.getByLabel("Answer to: Is <b>VAT</b> included?");
  await field.fill("Yes, always.");
  await server.execute("question.open", { question: "Who pays?" });
  await expect(region(page, "Open questions").getByRole("listitem")).toHaveText([
    /Who pays/,
    /VAT.*Fix the cart/,
  ]);
  await field.press("Control+Enter");
  await expect(field).toBeHidden();
  await expect(tasks(page, "Active")).not.toContainText("question");
  await page.getByRole("link", { name: "Fix the cart" }).click();
  await expect(region(page, "Questions")).toContainText(/VAT.*Yes, always\.Answered/);
});

test("filters and pages live in the URL, and ended tasks are found behind many active ones", async ({
  page,
  server,
}) => {
  const ids = Array.from({ length: 90 }, (_, index) => index);
  const at = (index: number) => new Date(Date.UTC(2020, 0, 1, index)).toISOString().replace(".000", "");
  await server.importLines(
    ...ids.map((index) =>
      ledgerLine(at(index), "task.started", { task_id: `t-${index}`, owner: index === 3 ? "ann" : "bob" }),
    ),
    ...ids
      .slice(0, 30)
      .map((index) => ledgerLine(at(100), "task.handed_over", { task_id: `t-${index}`, closed: 1 })),
  );
  await page.goto(server.page("/tasks"));
  await expect(tasks(page, "Active")).toHaveCount(50);
  await page.getByRole("button", { name: "Show older active tasks" }).click();
  await expect(tasks(page, "Active")).toHaveCount(60);
  await expect(tasks(page, "Ended").first()).toContainText("Closedt-29");

  await page.getByRole("link", { name: "Older" }).click();
  await page.reload();
  await expect(tasks(page, "Ended").last()).toContainText("t-0");
  await expect(region(page, "Active")).toBeHidden();
  await page.getByRole("link", { name: "ann" }).click();
  await expect(page).toHaveURL(server.page("/tasks?owner=ann"));
  await expect(tasks(page, "Ended")).toHaveText([/t-3/]);
  await page.getByLabel("State").selectOption("active");
  await expect(page).toHaveURL(server.page("/tasks?owner=ann&state=active"));
  await expect(page.getByText("No task matches")).toBeVisible();
  await page.goBack();
  await expect(tasks(page, "Ended")).toHaveCount(1);

  await page.goto(server.page("/tasks?state=asleep"));
  await expect(page.getByRole("alert")).toContainText("state");
  await expect(page.getByText("No task matches")).toBeHidden();
});

test("a Run form does not ask for the caller's checkout", async ({ page, server }) => {
  await page.goto(server.page("/run/question.open"));
  await expect(page.locator("[name=question]")).toBeVisible();
  await expect(page.locator("[name=checkout]")).toHaveCount(0);
});

test.describe("with authentication", () => {
  test.use({ auth: true });

  test("a viewer reads a question, and is told why it cannot answer", async ({ page, server }) => {
    await server.execute("question.open", { question: "Who pays?" });
    await page.goto(server.page("/tasks"));
    await signIn(page, await server.issue("guest", "viewer"));
    await expect(region(page, "Open questions")).toContainText(/needs the role operator.*Who pays/);
    await expect(page.getByRole("button", { name: "Answer" })).toHaveCount(0);
  });
});
