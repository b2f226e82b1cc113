import { expect } from "@playwright/test";
import { declareAdvisors } from "./advisors";
import { audit } from "./audit";
import { ledgerLine, test } from "./fixtures";

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 375],
] as const) {
  test(`every page fits ${width} px and has no serious violation in ${colorScheme}`, async ({
    page,
    server,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    const writer = await server.run("write");
    const failure = await server.run("fail");
    await server.importLines(
      ledgerLine("2026-01-05T10:00:00Z", "decision.recorded", {
        task_id: "t-20260105100000-a4f1",
        decision: "Keep the till",
      }),
      "{",
    );
    await declareAdvisors(server);
    const consultation = await server.execute("advisor.consult", {
      question: "Cache the prices?",
      advisors: ["keen", "wary", "absent"],
    });
    const pages = {
      "/checkout": "nothing to sync with",
      "/workers": "This server has no Temporal",
      "/tokens": "No tokens yet",
      "/verified": "Say which commands must pass",
      "/advisors": "Cache the prices?",
      [`/advisors/${consultation.id}`]: "The advisors disagree",
      "/history": "Keep the till",
      "/executions": "Write the records",
      "/run/command.deploy": "From a terminal",
      [`/executions/${writer.id}`]: "create mode",
      [`/executions/${failure.id}`]: "cart",
    };

    for (const [route, text] of Object.entries(pages)) {
      await page.goto(server.page(route));
      await expect(page.getByText(text)).toBeVisible();
      await audit(page);
    }
  });
}
