import { expect } from "@playwright/test";
import { auditBothWays } from "./audit";
import { region, test } from "./fixtures";
import { commit } from "./scoped";

const hostile = "adds <img src=x onerror=alert(1)> 100%";

function report(failure = ""): string {
  const name = hostile.replaceAll("<", "&lt;");
  return `<testsuite name="cart"><testcase classname="cart" name="${name}">${failure}</testcase></testsuite>`;
}

test("Tests stays out of the menu until a run has results, and then shows failed and flaky ones", async ({
  page,
  server,
}) => {
  commit(server, {
    "majordomus.yaml": `commands:\n  unit: { run: 'cp .git/report.xml "$MAJORDOMUS_RESULTS"' }\n`,
  });
  const entry = page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Tests" });
  const results = page.getByRole("list", { name: "Tests" }).getByRole("listitem");
  await page.goto(server.page("/tests"));
  await expect(page.getByText("No run has recorded its tests")).toBeVisible();
  await page.getByRole("link", { name: "Home" }).click();
  await expect(entry).toBeHidden();

  server.write(".git/report.xml", report('<failure message="&lt;script>alert(2)&lt;/script>"/>'));
  const failure = await server.run("unit");
  await entry.click();
  await expect(results).toContainText(["<script>alert(2)</script>"]);

  server.write(".git/report.xml", report());
  const pass = await server.run("unit");
  await page.getByRole("link", { name: hostile }).click();
  await expect(results).toHaveText([/Passed.*Failed/]);

  await page.goto(server.page("/tests?flaky=true"));
  await expect(results).toHaveText([/Failed.*Passed.*on the same content/]);
  await expect(results.getByTitle(failure.id)).toContainText("Failed");
  await expect(results.getByTitle(pass.id)).toContainText("Passed");
  await auditBothWays(page);
});

test("a run's page says once that no test ran, and names the tests that are gone", async ({
  page,
  server,
}) => {
  const copy = `cp .git/report.xml "$MAJORDOMUS_RESULTS"`;
  commit(server, {
    "majordomus.yaml": `commands:
  declared: { run: 'cp .git/report.xml out.xml', results: [out.xml] }
  undeclared: { run: '${copy}' }
  failing: { run: '${copy}; exit 1' }
`,
    ".gitignore": "out.xml\n",
  });
  server.write(".git/report.xml", report());
  await server.run("undeclared");
  server.write("README.md", "# Shop!\n"); // a run on main itself is compared with nothing
  server.write(".git/report.xml", '<testsuite name="cart"></testsuite>');

  async function open(command: string): Promise<void> {
    const { id } = await server.run(command);
    await page.goto(server.page(`/executions/${id}`));
  }
  const noTestRan = page.getByText(/no test ran/i);

  await open("declared");
  await expect(region(page, "Why it failed").locator("[aria-busy=false]")).toBeVisible();
  await expect(noTestRan).toHaveText(["declared exited with code 0, but no test ran"]);

  await open("undeclared");
  await expect(page.getByRole("list", { name: "Gone" })).toContainText(hostile);
  await expect(noTestRan).toHaveText(["The run ended, but no test ran."]);

  await open("failing");
  await expect(noTestRan).toHaveText(["No test ran."]);
});
