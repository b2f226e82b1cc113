import { expect } from "@playwright/test";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { end } from "./process";

/** The program, as scripts/with-nginx found it. */
export const nginxProgram = process.env.NGINX_BINARY ?? "";

const documented = readFileSync(new URL("../../docs/nginx.conf", import.meta.url), "utf8");

/** A real nginx on loopback, configured as the manual shows. */
export class Nginx {
  private child?: ChildProcess;
  private readonly home = mkdtempSync(path.join(tmpdir(), "majordomus-nginx-"));
  // nginx cannot pick a port, so this holds one until it starts.
  private readonly placeholder = createServer();
  private host = "";

  /** Returns the origin at which it will listen. */
  async reserve(): Promise<string> {
    await once(this.placeholder.listen(0, "127.0.0.1"), "listening");
    this.host = `127.0.0.1:${(this.placeholder.address() as AddressInfo).port}`;
    return `http://${this.host}`;
  }

  async start(upstream: string): Promise<void> {
    const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
      (name) => `${name}_temp_path ${name};`,
    );
    const location = documented.replace("http://127.0.0.1:7717", upstream);
    writeFileSync(
      path.join(this.home, "nginx.conf"),
      `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
       http { access_log off; ${folders.join(" ")} server { listen ${this.host}; location / { return 404; }\n${location} } }`,
    );
    await once(this.placeholder.close(), "close");
    this.child = spawn(nginxProgram, ["-p", this.home, "-c", "nginx.conf", "-e", "stderr"], {
      stdio: "inherit",
    });
    await expect(() => fetch(`http://${this.host}/`)).toPass({ timeout: 15_000 });
  }

  async remove(): Promise<void> {
    this.placeholder.close();
    await end(this.child);
    rmSync(this.home, { recursive: true, force: true });
  }
}
