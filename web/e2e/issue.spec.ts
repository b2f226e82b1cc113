import { expect, type Page } from "@playwright/test";
import { auditBothWays } from "./audit";
import { region, signIn, test } from "./fixtures";
import { longAgo, writeIssue, writeMilestone } from "./plan";

function move(page: Page, name: string) {
  return region(page, "Moves").getByRole("button", { name });
}

test("an issue is started, proven and done, and what waited for it is ready", async ({ page, server }) => {
  const terms = { acceptance_criteria: ["It adds up"], validation: ["test -f README.md"] };
  await server.execute("plan.create", { ...terms, kind: "milestone", id: "M1", title: "Open" });
  await server.execute("plan.create", { ...terms, id: "I1", title: "Count the till" });
  await server.execute("plan.create", { ...terms, id: "I2", title: "Bank it", depends_on: ["I1"] });
  server.git("add", ".");
  server.git("commit", "--quiet", "--allow-empty", "--message", "Plan");

  await page.goto(server.page("/plan/issues/I2"));
  await expect(move(page, "Start")).toBeDisabled();
  await expect(move(page, "Start")).toHaveAccessibleDescription(/waits for what is not DONE: I1/);
  await page.getByRole("link", { name: "Count the till" }).click();
  await move(page, "Start").click();
  await expect(region(page, "Status")).toContainText("ActiveWave 0 · p2 · implementation");
  await expect(move(page, "Done")).toHaveAccessibleDescription(/no evidence for validation/);
  await move(page, "Verify").click();
  await expect(region(page, "Status")).toContainText("Needs evidence");
  await auditBothWays(page);

  const commit = server.git("rev-parse", "HEAD").slice(0, 8);
  expect(await server.clone("laptop").sh("majordomus plan prove I1")).toBe(0);
  await expect(region(page, "Evidence")).toContainText(new RegExp(`Proven.*test -f README.md.*${commit}`));
  await move(page, "Done").click();
  await expect(region(page, "Needed by")).toContainText("ReadyI2");
  await expect(region(page, "Timeline")).toContainText(/created.*started.*completed/);

  await page.getByRole("link", { name: "Open the execution" }).click();
  await expect(region(page, "Evidence")).toContainText("passed the validation of I1.");
  await expect(page.getByRole("link", { name: "Is it verified?" })).toBeHidden();
  await expect(region(page, "Reproduce")).toContainText("majordomus plan prove I1");
  await auditBothWays(page);

  await page.goto(server.page("/history"));
  for (const word of ["Issue done", "Plan evidence", "Issue to verify", "Issue started", "Planned"]) {
    const entry = page.getByRole("listitem").filter({ hasText: word });
    await expect(entry.getByRole("link", { name: /^I1/ })).toHaveAttribute("href", /\/plan\/issues\/I1$/);
  }
  await auditBothWays(page);
});

test("a claim never reads as proof, and a passing run can be recorded", async ({ page, server }) => {
  const evidence = `evidence:
  - covers: tests
    command: make test
    url: "javascript:alert(1)"
  - covers: docs
    artifact: "execution:x-gone"
    url: "https://ci.invalid/7"
    recorded_at: last week
`;
  const id = "C# & 100%";
  writeMilestone(server, "M1");
  writeIssue(server, id, { evidence_required: ["tests", "docs"], started_at: longAgo }, evidence);
  server.write(".git/go-on");
  await server.run("wait");
  await server.run("fail");
  await page.goto(server.page("/plan/board"));
  await page.getByRole("link", { name: id }).click();
  await page.reload();
  await expect(region(page, "Proof")).toContainText("Claimed2 claimed");
  await expect(region(page, "Evidence")).toContainText("javascript:alert(1)");
  await expect(region(page, "Evidence").getByRole("link")).toHaveText(["https://ci.invalid/7"]);

  await page.getByText("Record a run that has passed").click();
  await expect(page.getByRole("combobox", { name: "Run" }).getByRole("option")).toHaveText([/^wait on/]);
  await page.getByRole("button", { name: "Record" }).click();
  await expect(region(page, "Proof")).toContainText("Claimed1 claimed, 1 proven");
  await auditBothWays(page);
});

test("a move that another made first is refused, and says so", async ({ page, server }) => {
  writeMilestone(server, "M1");
  writeIssue(server, "I1");
  await page.route("**/transition", async (route) => {
    await server.execute("plan.transition", { id: "I1", move: "start" });
    await route.continue();
  });
  await page.goto(server.page("/plan/issues/I1"));
  await move(page, "Start").click();
  await expect(page.getByRole("alert")).toContainText("ACTIVE already");
  await expect(move(page, "Verify")).toBeEnabled();
});

test.describe("with authentication", () => {
  test.use({ auth: true });

  test("a viewer has no button that it may not use", async ({ page, server }) => {
    writeMilestone(server, "M1");
    writeIssue(server, "I1");
    await page.goto(server.page("/plan/issues/I1"));
    await signIn(page, await server.issue("guest", "viewer"));
    await expect(region(page, "Moves")).toContainText("needs the role operator");
    await expect(region(page, "Moves").getByRole("button")).toHaveCount(0);
    await expect(page.getByText("Record a run")).toBeHidden();
    await page.goto(server.page("/plan/intents"));
    await expect(region(page, "Propose an intent")).toContainText("needs the role operator");
    await expect(page.getByRole("button", { name: "Propose" })).toHaveCount(0);
  });
});
