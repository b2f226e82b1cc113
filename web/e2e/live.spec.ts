import { expect } from "@playwright/test";
import { region, rows, test } from "./fixtures";

test("ten tabs all stay live", async ({ context, server }) => {
  test.slow(); // each tab is a process
  const tabs = await Promise.all(Array.from({ length: 10 }, () => context.newPage()));
  // More logs than the six connections that a browser opens to a host.
  const [lists, logs] = [tabs.slice(0, 2), tabs.slice(2)];
  const { id } = await server.run("watch", { name: "you" }, "0s");
  for (const tab of tabs)
    await tab.goto(server.page(logs.includes(tab) ? `/executions/${id}` : "/executions"));
  for (const tab of logs) await expect(region(tab, "Log")).toContainText("hello you");
  for (const tab of lists) await expect(rows(tab)).toHaveCount(1);

  server.write(".git/go-on");
  await server.run("fail");
  for (const tab of logs) await expect(region(tab, "Log")).toContainText("second line");
  for (const tab of lists) await expect(rows(tab)).toHaveText([/Failed/, /Running/]);
});

test("without a SharedWorker, a page says that the server is gone, and catches up when it is back", async ({
  page,
  server,
}) => {
  await page.addInitScript(() => Reflect.deleteProperty(window, "SharedWorker"));
  const { id } = await server.run("watch", { name: "you" }, "0s");
  await page.goto(server.page(`/executions/${id}`));
  await expect(region(page, "Log")).toContainText("hello you");

  await server.kill();
  await expect(page.getByText("The connection to the server is lost")).toBeVisible();
  await server.start();
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
  await expect(region(page, "Result")).toContainText("Failed");
  await expect(region(page, "Log").getByText("hello you")).toHaveCount(1);
});
