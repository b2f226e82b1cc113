import { expect, type Page } from "@playwright/test";
import { auditBothWays } from "./audit";
import { hold, region, test } from "./fixtures";
import type { Server } from "./server";

function declareChecks(server: Server): void {
  server.write(
    "majordomus.yaml",
    `verify: [lint, test]\ncommands:\n  lint: { run: "true" }\n  test: { run: "test ! -e .git/broken" }\n`,
  );
  server.git("commit", "--quiet", "--all", "--message", "Say what must pass");
}

function badge(page: Page) {
  return page.getByRole("banner").getByRole("link", { name: "verified" });
}

async function ask(page: Page, label: string, text: string): Promise<void> {
  await page.getByRole("searchbox", { name: label }).fill(text);
  await page.keyboard.press("Enter");
}

test("with no verify list there is a hint, and a command can still be asked about", async ({
  page,
  server,
}) => {
  await page.goto(server.page("/verified"));
  await expect(page.getByText("Say which commands must pass")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(badge(page)).toHaveCount(0);

  await ask(page, "Commands", "fail");
  await expect(page.getByRole("listitem", { name: "fail" })).toContainText("majordomus exec fail");
  await ask(page, "Revision", "HEAD");
  await expect(page.getByRole("alert")).toContainText("the server's HEAD");
  await expect(region(page, "Answer")).toHaveCount(0);
});

test("with no verify list no request is refused, and a list that is added shows at once", async ({
  page,
  server,
}) => {
  const refused: string[] = [];
  page.on("response", (response) => {
    if (response.status() >= 400) refused.push(response.url());
  });
  await page.goto(server.page("/"));
  await expect(region(page, "HEAD")).toContainText("Nothing to verify");
  await server.run("fail");
  await expect(region(page, "Failed last")).toContainText("Run the tests");
  await page.getByRole("link", { name: "Say which commands must pass" }).click();
  await expect(page.getByText("verify: [lint, test]")).toBeVisible();
  expect(refused).toEqual([]);

  declareChecks(server);
  await expect(badge(page)).toHaveText("not verified");
});

test("the served content is verified live, and the answer never outlasts that content", async ({
  page,
  server,
}) => {
  declareChecks(server);
  await page.goto(server.page("/executions"));
  await expect(badge(page)).toHaveText("not verified");
  await server.run("lint");
  const { repository } = await server.run("test");
  await expect(badge(page)).toHaveText("verified");
  await badge(page).click();
  const answer = region(page, "Answer").getByRole("status");
  await expect(answer).toHaveText("Verified");

  // While the answer for the new content is held back, there is none.
  const release = await hold(
    page,
    ({ pathname, searchParams }) => pathname === "/verified" && searchParams.has("served"),
  );
  server.write("README.md", "# Shop!\n");
  await server.run("lint");
  await expect(page.getByRole("banner").getByText("dirty")).toBeVisible();
  expect([await badge(page).count(), await answer.count()]).toEqual([0, 0]);
  release();
  await expect(badge(page)).toHaveText("work tree: not verified");
  await expect(answer).toHaveText("Not verified");

  await ask(page, "Revision", "main");
  await expect(answer).toHaveText("Verified");
  await ask(page, "Content", repository?.content ?? "");
  await expect(page).toHaveURL(server.page(`/verified?content=${repository?.content}`));
  await expect(answer).toHaveText("Verified");
});

test("a failing variant is named, with its flakiness and its evidence", async ({ page, server }) => {
  declareChecks(server);
  await server.clone("laptop").sh(`
    majordomus exec lint
    majordomus exec --variant linux test
    majordomus exec --variant mac test
    touch .git/broken
    majordomus exec --variant mac test`);
  const { id } = await server.latest();

  await page.goto(server.page("/verified?rev=main&command=lint&command=test&command=lint@bsd"));
  const row = page.getByRole("listitem", { name: "test" });
  await expect(row).toContainText(/flaky.*test@mac on this content failed.*Failedmac.*Passedlinux/);
  await expect(region(page, "Answer")).toContainText("1 of 3 commands");
  await auditBothWays(page);
  await row.getByRole("link", { name: id }).click();
  await expect(region(page, "Evidence")).toContainText(/It shows that content \w+ failed/);
});
