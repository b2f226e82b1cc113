import { expect, type Page } from "@playwright/test";
import { auditBothWays } from "./audit";
import { region, test } from "./fixtures";
import { commit, declareScoped, gates } from "./scoped";

function check(page: Page, name: string) {
  return page.getByRole("listitem", { name, exact: true });
}

function badge(page: Page) {
  return page.getByRole("banner").getByRole("link", { name: "verified" });
}

test("carried proof looks like exact proof nowhere", async ({ page, server }) => {
  declareScoped(server);
  await server.execute("verify.run");
  await page.goto(server.url);
  await expect(badge(page)).toHaveText("verified");

  commit(server, { "web/page": "hello again" });
  await server.run("web");
  await expect(badge(page)).toHaveText("verified, carried");
  await expect(region(page, "HEAD")).toContainText(/Verified, carried.*Passed: web\. Carried: api\./);
  await expect(region(page, "HEAD").locator(".text-good")).toHaveCount(0);
  await auditBothWays(page);

  await badge(page).click();
  await expect(region(page, "Answer")).toContainText("Verified, carried2 of 2 commands, 1 carried");
  await expect(check(page, "api")).toContainText(/^Carried.*by \S+ just now.*on other content/);
  await expect(check(page, "api").locator(".text-good")).toHaveCount(0);
  await expect(check(page, "web")).toContainText(/^Verified.*by \S+ just now$/);
  await expect(page.getByRole("combobox", { name: "Gate" })).toHaveCount(0);
  await auditBothWays(page);
});

test("a task's contract says what is carried, also after its finish", async ({ page, server }) => {
  declareScoped(server);
  await server.execute("verify.run");
  const task_id = await server.startTask("Count the till");
  commit(server, { "lib/till": "12" });
  const note = "# Objective\nCount it.\n# Current State\nIt adds up.\n# Next Action\nNone.";
  await page.goto(server.page(`/tasks/${task_id}`));
  const rule = page.getByRole("listitem").filter({ hasText: "verification_ran" });
  await expect(rule).toContainText(/^Carried/);

  await server.execute("task.finish", { task_id, outcome: "completed", note });
  await expect(region(page, "Verdict")).toContainText("Contract met, carried4 pass, 1 carried, 1 skipped");
  await expect(region(page, "Contract")).toContainText("with the same inputs: api, web");
  await expect(rule).toContainText(/^Carried/);
  await auditBothWays(page);
});

test("a gate is chosen in the URL, and outlasts the rest of the question", async ({ page, server }) => {
  declareScoped(server, gates);
  await server.execute("verify.run");
  commit(server, { "README.md": "# Shop!" });
  await page.goto(server.page("/verified"));
  const answer = region(page, "Answer").getByRole("status");
  const gate = page.getByRole("combobox", { name: "Gate" });
  await expect(answer).toHaveText("Verified, carried");

  await gate.focus();
  await gate.selectOption("release");
  await expect(answer).toHaveText("Not verified");
  await expect(gate).toBeFocused();
  await page.getByRole("searchbox", { name: "Revision" }).fill("main");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(server.page("/verified?rev=main&gate=release"));
  await page.reload();
  await expect(gate).toHaveValue("release");
  await auditBothWays(page);

  await page.getByRole("button", { name: "Verify" }).click();
  await expect(region(page, "Answer")).toContainText("gate release");
});

test("a no says what changed since the last pass", async ({ page, server }) => {
  declareScoped(server);
  await server.execute("verify.run");
  commit(server, Object.fromEntries(["a", "b", "c", "d", "e"].map((name) => [`api/${name}`, name])));
  await page.goto(server.page("/verified"));
  await expect(check(page, "api")).toContainText(/^Unproven.*api\/a, api\/b, api\/c and 2 more/);
  await page.getByText("5 files changed since").click();
  await expect(page.getByText("api/e", { exact: true })).toBeVisible();
  await auditBothWays(page);
});

test("proof carries to uncommitted files, but not to a bare content", async ({ page, server }) => {
  declareScoped(server);
  await server.execute("verify.run");
  server.write("web/page", "hello again");
  await page.goto(server.page("/verified"));
  await expect(check(page, "api")).toContainText(/^Carried/);
  await expect(check(page, "web")).toContainText(/^Unproven.*web\/page/);

  const { repository } = await server.run("web");
  await expect(badge(page)).toHaveText("work tree: verified, carried");
  await expect(region(page, "Answer")).toContainText(/Verified, carried.*with its uncommitted changes/);
  await expect(page.getByRole("note")).toHaveCount(0);

  await page.goto(server.page(`/verified?content=${repository?.content}`));
  await expect(region(page, "Answer")).toContainText("Not verified");
  await expect(page.getByRole("note")).toContainText("leaves out proof that would carry");
});

test("a gate can be chosen where there is no verify list", async ({ page, server }) => {
  commit(server, {
    "majordomus.yaml": 'gates:\n  push: { verify: [lint] }\ncommands:\n  lint: { run: "true" }\n',
  });
  await page.goto(server.page("/verified"));
  await expect(page.getByText("or choose a gate")).toBeVisible();
  await page.getByRole("combobox", { name: "Gate" }).selectOption("push");
  await expect(check(page, "lint")).toContainText(/^Unproven/);
});

test("an undeclared read is named once, with what to add", async ({ page, server }) => {
  declareScoped(server);
  server.write(".git/peek");
  const { id, fingerprint = "none" } = await server.run("web");
  await page.goto(server.page("/verified"));
  await expect(check(page, "web")).toContainText(/will not carry: it opened.*Add to its inputs:README\.md/);
  await auditBothWays(page);

  await page.getByRole("link", { name: id }).click();
  await expect(region(page, "Proof")).toContainText(fingerprint.slice(0, 8));
  await expect(region(page, "Proof")).toContainText("Yes, it opened 1 file outside its inputs");
  await expect(region(page, "Undeclared reads")).toContainText(/README\.md.*Add them to the inputs of web/);
  await expect(page.getByRole("note")).toHaveCount(0);
  await auditBothWays(page);
});

test("a run that was not watched says why, and so does proof that carries from it", async ({
  page,
  server,
}) => {
  declareScoped(server, "  docs: { run: cat web/page, inputs: [web] }\nverify_reuse: declared\n");
  await server.clone("laptop").sh("majordomus verify --jobs 2 web docs");
  commit(server, { "README.md": "# Shop!" });
  await page.goto(server.page("/verified?command=web"));
  await expect(check(page, "web")).toContainText(/^Carriedwebnot watched/);
  await check(page, "web").getByRole("link").click();
  await expect(region(page, "Proof")).toContainText(/not watched: other checks ran beside it/);
  await auditBothWays(page);
});

test("with no inputs and no gates, none of this shows", async ({ page, server }) => {
  commit(server, { "majordomus.yaml": 'verify: [lint]\ncommands:\n  lint: { run: "true" }\n' });
  const { id } = await server.run("lint");
  server.write("README.md", "# Shop!");
  for (const [route, part] of [
    [`/executions/${id}`, "Evidence"],
    ["/verified", "Answer"],
    ["/", "HEAD"],
  ] as const) {
    await page.goto(server.page(route));
    await expect(region(page, part)).toContainText(/verified/i);
    await expect(page.getByRole("main")).not.toContainText(/carr(y|ied)|gate|fingerprint|watched|redefined/i);
  }
});
