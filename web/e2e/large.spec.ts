import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { region, test } from "./fixtures";

test("a log of a million lines can be followed, searched, linked and downloaded", async ({
  page,
  server,
}) => {
  const { id } = await server.run("million", {}, "0s");
  await page.goto(server.page(`/executions/${id}`));
  const log = region(page, "Log");
  const selected = log.locator("[aria-current]");
  await expect(log.getByText("line 1000000", { exact: true })).toBeInViewport();
  expect(await log.locator("[data-kind]").count()).toBeLessThan(100);

  await page.keyboard.press("/");
  await page.keyboard.insertText("LINE 54321");
  await expect(log).toContainText("1 of 11");
  await expect(log.getByRole("button", { name: "Follow" })).toHaveAttribute("aria-pressed", "false");
  await log.getByRole("button", { name: "Previous match" }).click();
  await expect(selected).toContainText("line 543219");
  await expect(selected).toBeInViewport();

  await selected.getByRole("link").click();
  await expect(page).toHaveURL(server.page(`/executions/${id}#L543219`));
  await page.reload();
  await expect(log).toContainText("1,000,000 lines");
  await expect(selected).toContainText("line 543219");
  await expect(selected).toBeInViewport();

  const download = page.waitForEvent("download");
  await log.getByRole("link", { name: "Download the log" }).click();
  expect(readFileSync(await (await download).path(), "utf8").split("\n").length).toBe(1_000_001);
});

test("of many changed paths only those in view are drawn, and any can be found", async ({ page, server }) => {
  const { id } = await server.run("many");
  await page.goto(server.page(`/executions/${id}`));
  const paths = region(page, "Changed paths");
  await expect(paths).toContainText("500 added");
  expect(await paths.getByRole("link").count()).toBeLessThan(100);

  await paths.getByRole("group").press("End");
  await expect(paths.getByRole("link", { name: "many/1500" })).toBeInViewport();
  await paths.getByLabel("Filter the paths").fill("1234");
  await expect(paths.getByRole("link")).toHaveText(["many/1234"]);
});
