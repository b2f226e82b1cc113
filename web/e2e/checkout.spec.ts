import { expect } from "@playwright/test";
import { auditBothWays } from "./audit";
import { region, test } from "./fixtures";

test("the checkout says how far it is from its upstream, syncs, and tells of a problem", async ({
  page,
  server,
}) => {
  const upstream = server.clone("upstream");
  const commit = (text: string) => upstream.sh(`echo ${text} >> README.md && git commit -qam ${text}`);
  await commit("One");
  await commit("Two");
  server.git("remote", "add", "origin", upstream.folder);
  server.git("fetch", "--quiet");
  server.git("branch", "--set-upstream-to=origin/main");

  await page.goto(server.page("/executions"));
  await page.getByRole("link", { name: "2 behind" }).click();
  await page.getByRole("button", { name: "Sync" }).click();
  await expect(region(page, "Upstream")).toContainText(/Up to date.*Succeeded/);
  await expect(region(page, "Details")).toContainText("Two");
  await expect(page.getByRole("link", { name: "behind" })).toHaveCount(0);

  // Someone else's sync fails.
  await commit("Three");
  server.write("README.md", "# Ours\n");
  server.git("commit", "--quiet", "--all", "--message", "Ours");
  const { error } = await server.execute("repository.sync");
  await expect(region(page, "Upstream").getByRole("alert")).toContainText(error?.message ?? "an error");
  await expect(page.getByRole("link", { name: "Sync failed: 1 behind, 1 ahead" })).toBeVisible();
  await expect(page.getByText("Succeeded")).toHaveCount(0);
  await auditBothWays(page);

  server.git("reset", "--quiet", "--hard", "HEAD~");
  await page.getByRole("button", { name: "Sync" }).click();
  await expect(region(page, "Upstream")).toContainText("Up to date");
  await expect(page.getByRole("alert")).toHaveCount(0);
});
