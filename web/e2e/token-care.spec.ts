import { expect } from "@playwright/test";
import type { Token } from "../src/api/types";
import { auditBothWays } from "./audit";
import { signIn, test } from "./fixtures";
import { adminToken } from "./server";

test("revoking the last admin is refused with the remedy", async ({ page, server }) => {
  const secret = await server.issue("ada", "admin");
  await page.goto(server.page("/tokens"));
  await signIn(page, secret);
  await page.getByRole("button", { name: "Revoke ada" }).click();
  await page.getByRole("button", { name: "Revoke it" }).click();
  await expect(page.getByRole("alert")).toContainText(/last admin token.*Make another first/);
  await auditBothWays(page);
});

test.describe("west of Greenwich", () => {
  test.use({ auth: true, timezoneId: "America/Los_Angeles" });

  test.beforeEach(async ({ page, server }) => {
    await page.goto(server.page("/tokens"));
    await signIn(page, adminToken);
    await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
  });

  test("the list follows what another admin does", async ({ page, server }) => {
    const tokens = page.getByRole("list", { name: "Tokens" }).getByRole("listitem");
    await expect(tokens).toHaveCount(1);
    await server.issue("ci", "reporter");
    await expect(tokens).toHaveCount(2);
    await server.call("DELETE", "/tokens/ci");
    await expect(tokens).toHaveCount(1);
  });

  test("a token lasts to the end of its last local day", async ({ page, server }) => {
    await page.getByLabel("Name", { exact: true }).fill("ci");
    await page.getByLabel("Expires").selectOption("On a date…");
    await page.getByLabel("Last day").fill("2020-01-15");
    await page.getByRole("button", { name: "Create" }).click();
    await expect(page.getByRole("alert")).toContainText("not a time in the future");
    await auditBothWays(page);

    await page.getByLabel("Last day").fill("2099-01-15");
    await page.getByRole("button", { name: "Create" }).click();
    await expect(page.getByRole("list", { name: "Tokens" })).toContainText("Expires Jan 15, 2099");
    const { items } = await server.call<{ items: Token[] }>("GET", "/tokens");
    expect(items.at(-1)?.expires_at).toMatch(/^2099-01-16T07:59:59/);
    await expect(page.getByLabel("Expires")).toHaveValue("never");
  });
});
