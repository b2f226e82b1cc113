import { expect } from "@playwright/test";
import { region, rows, test } from "./fixtures";

test("a command starts from its form, shows its log live in two tabs, and is cancelled", async ({
  page,
  context,
  server,
}) => {
  await page.goto(server.url);
  await page.getByRole("link", { name: "Choose a command" }).click();
  await page.getByRole("link", { name: "Watch the shop" }).click();
  await page.getByLabel("name", { exact: true }).fill("<script>alert(1)</script>");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page).toHaveURL(/\/executions\/x-/);

  const second = await context.newPage();
  await second.goto(page.url());
  for (const tab of [page, second]) {
    await expect(region(tab, "Log")).toContainText("hello <script>alert(1)</script>");
    await expect(region(tab, "Log")).not.toContainText("second line");
    await expect(region(tab, "Result")).toContainText("Running");
  }

  server.write(".git/go-on");
  for (const tab of [page, second]) {
    await expect(region(tab, "Log").getByText("second line")).toHaveCSS("color", "rgb(21, 113, 58)");
  }

  await second.getByRole("button", { name: "Cancel" }).click();
  for (const tab of [page, second]) {
    await expect(region(tab, "Result")).toContainText("Cancelled");
    await expect(tab.locator("#root script")).toHaveCount(0);
  }
});

test("a writer's commit and paths are there after a reload, as text", async ({ page, server }) => {
  const start = server.git("rev-parse", "HEAD");
  await page.goto(server.page("/run/command.write"));
  await page.getByRole("button", { name: "Run" }).click();
  await expect(region(page, "Result")).toContainText("Succeeded");
  await page.reload();

  await expect(region(page, "Ran on").getByRole("link", { name: start.slice(0, 8) })).toBeVisible();
  await expect(region(page, "Ran on")).toContainText("clean");
  await expect(region(page, "Ran on")).toContainText("Open the shop");
  await expect(region(page, "Changed")).toContainText(
    `moved to${server.git("rev-parse", "--short=8", "HEAD")}`,
  );
  await expect(region(page, "Changed paths").getByRole("link")).toHaveText([
    "100%25 a.txt",
    "<img src=x onerror=alert(1)>",
    "<script>alert(2)</script>",
    "README.md",
  ]);
  await expect(page.locator("main script, main img")).toHaveCount(0);
  await expect(region(page, "Steps").getByRole("link")).toHaveText([/commit/, /edit/, /nest/]);
  await expect(region(page, "Reproduce").locator("pre")).toHaveText(
    `git switch --detach ${start} &&\nmajordomus run write`,
  );
  await expect(region(page, "Reproduce").getByRole("note")).toHaveCount(0);
});

test("a form sends typed values exactly, and a dirty run warns before it is reproduced", async ({
  page,
  context,
  server,
}) => {
  server.write("draft.txt");
  await page.goto(server.page("/run/command.deploy"));
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByText("This is required.")).toHaveCount(2);

  await page.getByLabel("build").fill("9007199254740993");
  await page.getByLabel("channel").selectOption("stable");
  await page.getByLabel("dry").check();
  await page.getByLabel("token").fill("correct-horse");
  await expect(page.getByLabel("token")).toHaveAttribute("type", "password");
  await expect(region(page, "From a terminal")).toContainText("token='***'");
  await page.getByLabel("token").press("Enter");

  await expect(region(page, "Log")).toContainText("9007199254740993 stable true ***");
  await expect(region(page, "Reproduce")).toContainText("The tree was dirty");

  // As on a plain-HTTP host, which has no clipboard API.
  await context.grantPermissions(["clipboard-read"]);
  await page.evaluate(() => Object.assign(navigator.clipboard, { writeText: undefined }));
  await page.getByRole("button", { name: "Copy the commands" }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied.split(/\s/)).toEqual(
    expect.arrayContaining(["build=9007199254740993", "dry=true", "token='***'"]),
  );
});

test("a parent and its child link to each other", async ({ page, server }) => {
  const { id } = await server.run("outer");
  await page.goto(server.page(`/executions/${id}`));
  await rows(page).getByRole("link", { name: "Run the tests" }).click();
  await expect(region(page, "Result")).toContainText("Exit code 3");
  await region(page, "Details").getByRole("link", { name: id }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Run everything");
});
