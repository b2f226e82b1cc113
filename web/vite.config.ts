import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig(({ command }) => ({
  // A build is relative, since only the server knows the path that it is served under.
  base: command === "build" ? "./" : "/cockpit/",
  plugins: [react(), tailwindcss()],
  cacheDir: "../node_modules/.vite",
  build: {
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // What the pages share is one file, not dozens of tiny ones for six connections.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: "shared", test: /lucide-react|web.src.(ui|lib)\b/ }] } },
    },
  },
  server: { proxy: { "^/(?!cockpit/)": process.env.MAJORDOMUS_URL ?? "http://127.0.0.1:7717" } },
  test: { include: ["src/**/*.test.ts"] },
}));
