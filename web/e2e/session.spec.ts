import { expect } from "@playwright/test";
import { declareAdvisors } from "./advisors";
import { auditBothWays } from "./audit";
import { hold, ledgerLine, region, rows, signIn, test } from "./fixtures";
import { adminToken } from "./server";

test.use({ auth: true });

test("a deep link asks for a token in place, and signing out ends every tab", async ({
  page,
  context,
  server,
}) => {
  const { id } = await server.run("fail");
  const link = server.page(`/executions/${id}#L1`);
  await page.goto(link);
  await signIn(page, "mjt_wrong");
  await expect(page.getByRole("alert")).toContainText("does not know that token");
  await auditBothWays(page);

  const token = await server.issue("olga", "operator");
  await signIn(page, token);
  await expect(region(page, "Log")).toContainText("FAIL cart");
  await expect(page).toHaveURL(link);
  await expect(region(page, "Account")).toContainText(/olga.*operator/);
  expect(await page.evaluate(() => [document.cookie, localStorage.length, sessionStorage.length])).toEqual([
    "",
    0,
    0,
  ]);

  const other = await context.newPage();
  await other.goto(server.page("/executions"));
  await expect(other.getByRole("status", { name: "Connection" })).toHaveText("Live");
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("button", { name: "Sign in" })).toBeVisible();
  await expect(other.getByRole("button", { name: "Sign in" })).toBeVisible();
  expect(await context.cookies()).toEqual([]);
});

for (const shared of [true, false]) {
  test(`a revoked token brings the form back, ${shared ? "with" : "without"} a SharedWorker`, async ({
    page,
    server,
  }) => {
    if (!shared) await page.addInitScript(() => Reflect.deleteProperty(window, "SharedWorker"));
    await page.clock.install();
    await server.run("fail");
    await page.goto(server.page("/executions"));
    await signIn(page, await server.issue("vera", "viewer"));
    await expect(rows(page)).toHaveCount(1);
    await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");

    await server.call("DELETE", "/tokens/vera");
    await expect(page.getByRole("note")).toContainText(/sign-in has ended|was revoked/);

    // Two minutes pass, and the next thing that the page asks for is the sign-in.
    await page.clock.runFor(1000);
    const requests: string[] = [];
    page.on("request", (request) => requests.push(`${request.method()} ${new URL(request.url()).pathname}`));
    await page.clock.runFor(120_000);
    const release = await hold(page, `${server.url}/executions`);
    await signIn(page, adminToken);
    await expect(page.getByRole("heading", { name: "Executions" })).toBeVisible();
    expect(requests[0]).toBe("POST /session");

    // What the last session read is gone, and the stream is back.
    expect(await rows(page).count()).toBe(0);
    release();
    await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
    await server.run("fail");
    await expect(rows(page)).toHaveCount(2);
  });
}

test("an outage does not sign anyone out", async ({ page, server }) => {
  await page.goto(server.page("/executions"));
  await signIn(page, adminToken);
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
  await server.kill();
  await expect(page.getByText("The connection to the server is lost")).toBeVisible();
  await server.start();
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
});

test("a viewer is told why each action is disabled", async ({ page, server }) => {
  await server.importLines(
    ledgerLine("2026-01-05T10:00:00Z", "decision.recorded", {
      task_id: "t-20260105100000-a4f1",
      decision: "Keep the till",
    }),
    "{",
  );
  await declareAdvisors(server);
  const consultation = await server.execute("advisor.consult", { question: "Cache?", advisors: ["keen"] });
  const running = await server.run("watch", { name: "you" }, "0s");
  await page.goto(server.page("/tokens"));
  await signIn(page, await server.issue("vera", "viewer"));
  await expect(page.getByText("Managing tokens needs the role admin")).toBeVisible();
  await expect(page.getByRole("link", { name: "Tokens" })).toHaveCount(0);

  const actions = {
    "/run/command.fail": "Run",
    "/advisors": "Ask",
    [`/advisors/${consultation.id}`]: "Record",
    "/history": "Acknowledge",
    "/checkout": "Sync",
    [`/executions/${running.id}`]: "Cancel",
  };
  for (const [route, name] of Object.entries(actions)) {
    await page.goto(server.page(route));
    await expect(page.getByRole("button", { name, exact: true })).toBeDisabled();
    await expect(page.getByText("needs the role operator, and yours is viewer")).toBeVisible();
  }
  await auditBothWays(page);
});
