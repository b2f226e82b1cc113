import { expect, type Page } from "@playwright/test";
import type { Question } from "../src/api/types";
import { auditBothWays } from "./audit";
import { configuration, region, signIn, test } from "./fixtures";
import { adminToken, type Server } from "./server";

test.use({ auth: true });

async function openAs(page: Page, server: Server, route: string): Promise<void> {
  await page.goto(server.page(route));
  await signIn(page, await server.issue("olga", "operator"));
}

for (const where of ["Home", "its task's page"]) {
  test(`on ${where}, the second answer to a question is kept, and the first is credited`, async ({
    page,
    server,
  }) => {
    const task_id = await server.startTask("Count the till");
    const { output } = await server.execute("question.open", { task_id, question: "Which currency?" });
    const route = `/questions/${(output as Question).id}/resolve`;
    const ann = await server.issue("ann", "operator");
    await openAs(page, server, where === "Home" ? "/" : `/tasks/${task_id}`);
    await page.getByLabel("Answer to: Which currency?").fill("Crowns.");
    await page.route("**/resolve", async (mine) => {
      const headers = { Authorization: `Bearer ${ann}` };
      await fetch(server.url + route, { method: "POST", headers, body: '{"answer": "Euros."}' });
      await mine.continue();
    });
    await page.getByRole("button", { name: "Answer", exact: true }).click();

    const questions = region(page, where === "Home" ? "Open questions" : "Questions");
    await expect(questions).toContainText(/Euros\..*ann answered first.*not recorded.*Crowns\./);
    await expect(server.call("POST", route, '{"answer": "Yen."}')).rejects.toThrow("by ann");
    await auditBothWays(page);
    await page.getByRole("button", { name: "Discard my answer" }).click();
    await expect(questions).not.toContainText("Crowns.");
  });
}

test("a run's input survives a brief configuration error", async ({ page, server }) => {
  await openAs(page, server, "/run/deploy");
  await page.getByLabel("build").fill("42");
  await page.getByLabel("token", { exact: true }).fill("hush");
  server.write("majordomus.yaml", "commands: [");
  await expect(page.getByText("The commands cannot be read")).toBeVisible();
  server.write("majordomus.yaml", configuration);
  await expect(page.getByLabel("build")).toHaveValue("42");
  await expect(page.getByLabel("token", { exact: true })).toHaveValue("hush");
});

test("a draft survives an ended sign-in, but for its secrets", async ({ page, server }) => {
  await openAs(page, server, "/run/deploy");
  await page.getByLabel("build").fill("42");
  await page.getByLabel("token", { exact: true }).fill("hush");
  await server.call("DELETE", "/tokens/olga");
  await signIn(page, adminToken);
  await expect(page.getByLabel("build")).toHaveValue("42");
  await expect(page.getByLabel("token", { exact: true })).toHaveValue("");
});

test("a text survives an ended sign-in, and not signing out", async ({ page, server }) => {
  await openAs(page, server, "/plan/intents");
  await page.getByLabel("Statement").fill("The till adds up");
  await server.call("DELETE", "/tokens/olga");
  await signIn(page, adminToken);
  await expect(page.getByLabel("Statement")).toHaveValue("The till adds up");

  await page.getByRole("button", { name: "Sign out" }).click();
  await signIn(page, adminToken);
  await expect(page.getByLabel("Statement")).toHaveValue("");
});
