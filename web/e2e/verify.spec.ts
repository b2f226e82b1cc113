import { expect, type Page } from "@playwright/test";
import type { Execution } from "../src/api/types";
import { auditBothWays } from "./audit";
import { region, rows, signIn, test } from "./fixtures";
import { branch, commit, declareScoped, gates, scoped } from "./scoped";
import { adminToken } from "./server";

const weakened = { "majordomus.yaml": scoped.replace("! grep -q bad api/main", "true") + gates };

function verifyButton(page: Page) {
  return page.getByRole("button", { name: "Verify", exact: true });
}

test("Verify on Home runs only what lacks proof, and leads to the result", async ({ page, server }) => {
  declareScoped(server);
  await server.run("api");
  commit(server, { "web/page": "hello again" });
  await page.goto(server.url);
  await verifyButton(page).click();

  await expect(region(page, "Result")).toContainText("Succeeded");
  await expect(page.getByRole("list", { name: "Commands" }).getByRole("listitem")).toHaveText([
    /^Carriedapi/,
    /^Verifiedwebran/,
  ]);
  await expect(rows(page)).toHaveText([/^Succeeded.*web/]);
  await expect(region(page, "Output")).toHaveCount(0);
  await auditBothWays(page);
});

test("Verify on a branch tells once what failed and what could not run", async ({ page, server }) => {
  declareScoped(server);
  branch(server, "broken", { "api/main": "bad" });
  await page.goto(server.page("/verified?rev=broken"));
  await verifyButton(page).click();

  await expect(region(page, "Result")).toContainText("Failed");
  await expect(page.getByRole("list", { name: "Commands" }).getByRole("listitem")).toHaveText([
    /^Failedapiran/,
    /^Unprovenweb.*only commands that are isolated/,
  ]);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(region(page, "Reproduce")).toContainText(
    `run verify.run ref=${server.git("rev-parse", "broken")}`,
  );
  await auditBothWays(page);
});

test("a Verify whose answer is lost starts once", async ({ page, server }) => {
  declareScoped(server);
  await page.goto(server.page("/verified"));
  await page.route(
    `${server.url}/executions`,
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
  await verifyButton(page).click();
  await expect(region(page, "Result")).toContainText("Succeeded");
  const { items } = await server.call<{ items: Execution[] }>("GET", "/executions?capability=verify.run");
  expect(items).toHaveLength(1);
});

test("an open page learns that its run was retracted", async ({ page, server }) => {
  declareScoped(server);
  const { id } = await server.run("web");
  await page.goto(server.page(`/executions/${id}`));
  await expect(region(page, "Evidence")).toContainText(/^Counts/);
  await server.execute("evidence.retract", { id, why: "The clock was wrong" });
  await expect(region(page, "Evidence")).toContainText(/^Retracted.*The clock was wrong/);
});

test.describe("with tokens", () => {
  test.use({ auth: true });

  test("an admin retracts a run, which its page and History then say", async ({ page, server }) => {
    declareScoped(server);
    const { id } = await server.run("web");
    await page.goto(server.page(`/executions/${id}`));
    await signIn(page, adminToken);
    await page.getByRole("button", { name: "Retract this run" }).click();
    await page.getByLabel("Why").fill("It ran on the wrong machine");
    await auditBothWays(page);
    await page.getByRole("button", { name: "Retract", exact: true }).click();
    await expect(region(page, "Evidence")).toHaveText(
      "RetractedBy admin, just now: It ran on the wrong machine",
    );
    await expect(page.getByRole("button", { name: "Retract" })).toHaveCount(0);
    await auditBothWays(page);

    await page.goto(server.page("/history"));
    await page
      .getByRole("link", { name: "admin retracted a pass of web: It ran on the wrong machine" })
      .click();
    await expect(page).toHaveURL(server.page(`/executions/${id}`));
  });

  test("an admin accepts a definition, which the server then runs", async ({ page, server }) => {
    declareScoped(server, gates);
    branch(server, "weak", weakened);
    await page.goto(server.page("/verified?rev=weak&gate=merge&command=api"));
    await signIn(page, adminToken);
    const api = page.getByRole("listitem", { name: "api" });
    await expect(api).toContainText(/^Unprovenapiredefined.*counts only served definitions/);
    await page.getByRole("button", { name: "Accept this definition" }).click();
    await page.getByLabel("Why").fill("The check has moved");
    await auditBothWays(page);
    await page.getByRole("button", { name: "Accept", exact: true }).click();
    await expect(api).toContainText("redefined, and accepted");

    await verifyButton(page).click();
    await expect(api).toContainText(/^Verifiedapiranredefined, and accepted/);
    await api.getByRole("link").click();
    await expect(region(page, "Proof")).toContainText(/Redefined.*AcceptedBy admin.*The check has moved/);
    await expect(region(page, "Ran on")).toContainText("redefined, and accepted");
    await expect(region(page, "Reproduce")).not.toContainText("majordomus run");
    await auditBothWays(page);

    await page.goto(server.page("/history"));
    await expect(
      page.getByText(/^admin accepted the definition \w+ of api: The check has moved$/),
    ).toBeVisible();
    await auditBothWays(page);
  });

  for (const [role, buttons] of [
    ["reporter", 0],
    ["operator", 1],
  ] as const) {
    test(`the role ${role} ${buttons ? "may" : "may not"} verify, and cannot rule`, async ({
      page,
      server,
    }) => {
      declareScoped(server, gates);
      branch(server, "weak", weakened);
      const { id } = await server.run("web");
      await page.goto(server.page("/verified?rev=weak"));
      await signIn(page, await server.issue("ann", role));
      await expect(page.getByRole("listitem", { name: "api" })).toContainText("redefined");
      await expect(verifyButton(page)).toHaveCount(buttons);
      await expect(page.getByRole("button", { name: "Accept" })).toHaveCount(0);

      await page.goto(server.page(`/executions/${id}`));
      await expect(region(page, "Details")).toBeVisible();
      await expect(page.getByRole("button", { name: "Retract" })).toHaveCount(0);
    });
  }
});
