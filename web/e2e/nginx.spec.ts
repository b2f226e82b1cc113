import { expect } from "@playwright/test";
import { region, signIn, test } from "./fixtures";
import { Nginx, nginxProgram } from "./nginx";
import { adminToken } from "./server";

test.use({ auth: true });
test.skip(!nginxProgram, "It needs nginx: run it through scripts/with-nginx.");

test("behind nginx at /tools/app/, a sign-in, a deep link, a live log and Swagger UI work", async ({
  page,
  context,
  server,
}) => {
  const nginx = new Nginx();
  try {
    const root = `${await nginx.reserve()}/tools/app/`;
    await server.restart("--auth", "--public-url", root);
    await nginx.start(server.url);
    const strays: string[] = [];
    context.on("request", (request) => {
      if (request.url().startsWith("http") && !request.url().startsWith(root)) strays.push(request.url());
    });

    const { id } = await server.run("watch", { name: "proxy" }, "0s");
    await page.goto(`${root}executions/${id}`);
    await signIn(page, adminToken);
    await expect(page).toHaveURL(`${root}cockpit/executions/${id}`);
    await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
    expect(await context.cookies()).toMatchObject([{ path: "/tools/app/", httpOnly: true }]);

    await expect(region(page, "Log")).toContainText("hello proxy");
    server.write(".git/go-on");
    await expect(region(page, "Log")).toContainText("second line");
    await page.reload();
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(region(page, "Result")).toContainText("Cancelled");

    await page.getByRole("link", { name: "API", exact: true }).click();
    const operation = page.locator(".opblock-get", { has: page.locator('[data-path="/session"]') });
    await operation.locator(".opblock-summary-control").click();
    await operation.getByRole("button", { name: "Try it out" }).click();
    await operation.getByRole("button", { name: "Execute" }).click();
    await expect(operation.locator(".request-url")).toContainText(`${root}session`);
    await expect(operation.locator(".live-responses-table")).toContainText('"role": "admin"');

    await page.goto(root);
    await page.getByRole("button", { name: "Sign out" }).click();
    await expect(page.getByRole("button", { name: "Sign in" })).toBeVisible();
    expect(await context.cookies()).toEqual([]);
    expect(strays).toEqual([]);
  } finally {
    await nginx.remove();
  }
});
