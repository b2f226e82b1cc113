import { expect } from "@playwright/test";
import { auditBothWays } from "./audit";
import { test } from "./fixtures";
import { writeIssue, writeMilestone } from "./plan";

test("the palette reaches a page, a capability, an issue and any execution", async ({ page, server }) => {
  writeMilestone(server, "M1");
  writeIssue(server, "I1");
  const { id } = await server.run("fail");
  await page.goto(server.url);
  const button = page.getByRole("button", { name: "Go to" });
  const field = page.getByRole("dialog").getByRole("combobox");
  const chosen = page.getByRole("dialog").getByRole("option", { selected: true });

  await button.click();
  await expect(page.getByRole("option", { name: "Run the tests" })).toBeVisible();
  await page.keyboard.press("ArrowUp");
  await expect(chosen).toContainText("Failed");
  await expect(field).toHaveAttribute("aria-activedescendant", (await chosen.getAttribute("id")) ?? "");
  await auditBothWays(page);
  await field.fill("no such thing");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(button).toBeFocused();

  const unlisted = "x-20200101T000000Z-00000000";
  for (const [keys, text, shown, route] of [
    ["Control+k", "work", "Workers", "/workers"],
    ["Meta+k", "deploy", "Deploy", "/run/command.deploy"],
    ["Control+k", "i1", "Title of I1", "/plan/issues/I1"],
    ["Control+k", id.slice(-8), "Run the tests", `/executions/${id}`],
    ["Control+k", ` ${unlisted}`, unlisted, `/executions/${unlisted}`],
  ] as const) {
    await page.keyboard.press(keys);
    await page.keyboard.insertText(text);
    await expect(chosen).toContainText(shown);
    await page.keyboard.press("Enter");
    await expect(page).toHaveURL(server.page(route));
    await expect(field).toBeHidden();
  }
});
