import { expect } from "@playwright/test";
import { auditBothWays } from "./audit";
import { region, test } from "./fixtures";
import { writeIssue, writeMilestone } from "./plan";

test("an issue whose validation has failed since its proof says so", async ({ page, server }) => {
  writeMilestone(server, "M1");
  writeIssue(server, "I1", { validation: ["test ! -e broken"] });
  server.git("add", ".");
  server.git("commit", "--quiet", "--message", "Plan");
  const laptop = server.clone("laptop");
  await laptop.sh("majordomus plan prove I1");
  await page.goto(server.page("/plan/issues/I1"));
  await expect(region(page, "Proof")).toContainText("Proven");

  await laptop.sh("touch broken && majordomus plan prove I1");
  await expect(region(page, "Proof")).toContainText("Validation failed");
  await expect(page.getByRole("alert")).toContainText(/validation of I1 failed, in x-.*plan prove I1/);
  await auditBothWays(page);
});

test("a record that is held back is not said to be left out", async ({ page, server }) => {
  writeMilestone(server, "M1");
  writeIssue(server, "I1", { dependencies: ["I2"] });
  await page.goto(server.page("/plan/board"));
  await expect(page.getByText("Title of I1")).toBeVisible();
  await expect(page.getByRole("note")).toContainText(/I1\.yaml.*hold work back/);
  await auditBothWays(page);
});
