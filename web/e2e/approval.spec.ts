import { expect } from "@playwright/test";
import type { Execution } from "../src/api/types";
import { auditBothWays } from "./audit";
import { region, rows, signIn, test } from "./fixtures";
import type { Server } from "./server";

const releases = `
gates: {release: {verify: [test]}}
commands:
  test: {run: "true"}
  deploy: {run: "true", requires: release, approval: admin, params: {to: {default: staging}}}
  nightly: {run: "true", schedule: "0 3 1 1 *", timezone: Europe/Prague}
`;

test.use({ auth: true });

test.beforeEach(async ({ server }) => {
  await server.declare(releases, "command.deploy");
  server.git("commit", "--quiet", "--all", "--message", "Guard the deploy");
});

function ask(server: Server): Promise<Execution> {
  return server.run("deploy", { to: "production" }, "0s");
}

test("another admin sees a request arrive on Home, and approves it", async ({ page, server }) => {
  await page.goto(server.page("/"));
  await signIn(page, await server.issue("bob", "admin"));
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
  const waiting = region(page, "Awaiting approval");
  await expect(waiting).toBeHidden();

  await ask(server);
  await expect(waiting).toContainText(/to=production.*Not verified.*under release.*Expiresin 2[34]h/);
  await expect(
    waiting.getByRole("link", { name: server.git("rev-parse", "--short=8", "HEAD") }),
  ).toBeVisible();
  await expect(rows(page).first()).toContainText("needs approval");
  await server.run("test");
  await expect(waiting.getByText("Verified", { exact: true })).toBeVisible();
  await auditBothWays(page);

  await waiting.getByRole("button", { name: "Approve" }).click();
  await expect(waiting).toBeHidden();
  // For a moment Home may list it among those that run, too.
  await expect(rows(page).filter({ hasText: /Succeeded.*approved by bob/ })).not.toHaveCount(0);
  await page.goto(server.page("/history"));
  await page.getByRole("link", { name: /bob approved deploy for/ }).click();
  await expect(region(page, "Approval")).toContainText("Approved by bob");
});

test("a rejection needs a reason, which the execution keeps", async ({ page, server }) => {
  server.write("draft.txt", "not committed");
  await page.goto(server.page(`/executions/${(await ask(server)).id}`));
  await signIn(page, await server.issue("bob", "admin"));
  const approval = region(page, "Approval");
  await expect(approval).toContainText("with uncommitted changes");
  await auditBothWays(page);
  await approval.getByRole("button", { name: "Reject" }).click();
  await expect(approval.getByLabel("Reason")).toBeFocused();
  await approval.getByLabel("Reason").fill("Commit it first");
  await approval.getByRole("button", { name: "Reject" }).click();
  await expect(approval).toContainText(/Rejected by bob.*Commit it first/);
  await page.goto(server.page("/"));
  await expect(region(page, "Failed last")).toContainText("Nothing has failed");
});

test("Home says why an approval was refused, though the request is gone", async ({ page, server }) => {
  await ask(server);
  server.write("README.md", "# Moved\n");
  await page.goto(server.page("/"));
  await signIn(page, await server.issue("bob", "admin"));
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(region(page, "Awaiting approval")).toBeHidden();
  await expect(page.getByRole("alert")).toContainText("has moved");
});

test("Run shows a command's terms, and its caller is told that another must decide", async ({
  page,
  server,
}) => {
  await page.goto(server.page("/run/command.nightly"));
  await signIn(page, await server.issue("ann", "admin"));
  await expect(page.getByRole("main")).toContainText(/0 3 1 1 \* in Europe\/PragueNext run(in \d|within)/);
  await page.goto(server.page("/run/command.test"));
  await expect(page.getByRole("button", { name: "Run", exact: true })).toBeVisible();
  await expect(page.getByRole("term")).toHaveCount(0);

  await page.goto(server.page("/run/command.deploy"));
  await expect(page.getByRole("main")).toContainText(
    /passes the gate release.*another person with the role admin/,
  );
  await auditBothWays(page);
  await page.getByRole("button", { name: "Ask to run" }).click();
  await expect(region(page, "Approval")).toContainText("another person with the role admin must decide");
  await expect(page.getByRole("button", { name: "Approve" })).toBeHidden();
});
