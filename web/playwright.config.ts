import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import path from "node:path";

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  // The headless shell comes first: the full browser builds a window's own interface for every test.
  const found = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((candidate) => existsSync(candidate));
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its program.");
  return found;
}

export default defineConfig({
  testDir: "e2e",
  outputDir: "../test-results",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM ?? findChromium() },
  },
});
