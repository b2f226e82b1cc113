import { expect, type Page } from "@playwright/test";
import { auditBothWays } from "./audit";
import { region, signIn, test } from "./fixtures";
import { adminToken } from "./server";

async function create(page: Page, name: string, role: string, expires = "Never"): Promise<void> {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByRole("radio", { name: new RegExp(`^${role}`) }).check();
  await page.getByLabel("Expires").selectOption(expires);
  await page.getByRole("button", { name: "Create" }).click();
}

function secret(page: Page) {
  return region(page, "New token").getByText(/^mjt_/);
}

test.describe("with authentication", () => {
  test.use({ auth: true, permissions: ["clipboard-read", "clipboard-write"] });

  test("an admin creates a token, copies it once, and revokes it", async ({ page, server }) => {
    const tokens = page.getByRole("list", { name: "Tokens" }).getByRole("listitem");
    await page.goto(server.page("/tokens"));
    await signIn(page, adminToken);
    await create(page, "ci", "reporter", "In 90 days");
    await page.getByRole("button", { name: "Copy the token" }).click();
    await expect(page.getByText("Copied")).toBeAttached();
    const headers = { Authorization: `Bearer ${await page.evaluate(() => navigator.clipboard.readText())}` };
    const whoAmI = () => fetch(`${server.url}/session`, { headers });
    expect(await (await whoAmI()).json()).toMatchObject({ name: "ci", role: "reporter" });
    await expect(tokens).toHaveText([/MAJORDOMUS_ADMIN_TOKEN/, /ci.*reporter.*by admin.*Expires/]);

    await page.getByRole("button", { name: "Revoke ci" }).click();
    await auditBothWays(page);
    await page.getByRole("button", { name: "Keep it" }).click();
    await page.getByRole("button", { name: "Done" }).click();
    await expect(secret(page)).toHaveCount(0);
    expect((await whoAmI()).status).toBe(200);

    await page.getByRole("button", { name: "Revoke ci" }).click();
    await page.getByRole("button", { name: "Revoke it" }).click();
    await expect(tokens).toHaveCount(1);
    expect((await whoAmI()).status).toBe(401);
  });
});

test("a first admin token signs the browser in, and its secret stays until signing out", async ({
  page,
  server,
}) => {
  await page.goto(server.page("/tokens"));
  await expect(page.getByText("The first one turns authentication on")).toBeVisible();
  await expect(region(page, "Account")).toHaveCount(0);
  await create(page, "ada", "admin");

  await expect(region(page, "Account")).toContainText("ada");
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
  await expect(secret(page)).toBeVisible();
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("button", { name: "Sign in" })).toBeVisible();
  await expect(secret(page)).toHaveCount(0);
});

test("a first token of a lesser role stays on screen above the sign-in form", async ({ page, server }) => {
  await page.goto(server.page("/tokens"));
  await create(page, "ci", "reporter");
  await expect(page.getByRole("button", { name: "Sign in" })).toBeVisible();
  await expect(region(page, "New token")).toContainText("printed an admin token in its own log");
  await auditBothWays(page);
  await signIn(page, await secret(page).innerText());
  await expect(region(page, "Account")).toContainText("reporter");
});
