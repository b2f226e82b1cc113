import { expect } from "@playwright/test";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { region, test } from "./fixtures";

const prefix = "/tools/app";

/** Serves the upstream under the prefix, with its page's base to match, and notes every other request. */
function prefixProxy(upstream: string, strays: string[]) {
  return createServer((incoming, outgoing) => {
    const { url = "", method } = incoming;
    if (!url.startsWith(`${prefix}/`)) strays.push(url);
    const headers = { ...incoming.headers, "accept-encoding": "identity" };
    const forwarded = request(upstream, { method, headers, path: url.slice(prefix.length) }, (answer) => {
      if (answer.headers["content-type"]?.startsWith("text/html")) {
        void text(answer).then((html) => outgoing.end(html.replace('<base href="', `$&${prefix}`)));
        outgoing.setHeader("Content-Type", "text/html");
      } else {
        answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
      }
    });
    incoming.pipe(forwarded).on("error", () => outgoing.destroy());
  });
}

test("under a path prefix, every address comes from the page's base", async ({ page, server }) => {
  const strays: string[] = [];
  const proxy = prefixProxy(server.url, strays).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const root = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${prefix}`;
  try {
    await page.goto(`${root}/cockpit/run/command.fail`);
    await page.getByRole("button", { name: "Run" }).click();
    await region(page, "Log").getByRole("link", { name: "1", exact: true }).click();

    await expect(page).toHaveURL(new RegExp(`^${root}/cockpit/executions/x-.*#L1$`));
    await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
    await expect(page.getByRole("link", { name: "API" })).toHaveAttribute("href", `${root}/swagger/`);
    expect(strays).toEqual([]);
  } finally {
    proxy.close().closeAllConnections();
  }
});
