import { expect } from "@playwright/test";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { end } from "./process";

/** The program, as scripts/with-temporal found it. */
export const temporalProgram = process.env.TEMPORAL_BINARY ?? "";

/** A real Temporal on loopback, which keeps nothing. */
export class Temporal {
  private child?: ChildProcess;
  private port = 0;

  /** Returns the address at which it will listen. */
  async reserve(): Promise<string> {
    const probe = createServer();
    // Below the ports that the system hands out, so that it is still free at the start.
    await expect(async () => {
      await once(probe.listen(20_000 + Math.floor(Math.random() * 10_000), "127.0.0.1"), "listening");
    }).toPass({ timeout: 15_000 });
    this.port = (probe.address() as AddressInfo).port;
    await once(probe.close(), "close");
    return `127.0.0.1:${this.port}`;
  }

  async start(): Promise<void> {
    const command = `server start-dev --disable-config-file --disable-config-env --headless --log-level never
      --ip 127.0.0.1 --port ${this.port} --dynamic-config-value frontend.enableServerVersionCheck=false`;
    this.child = spawn(temporalProgram, command.split(/\s+/), {
      env: { TEMPORAL_VERSION_CHECK_DISABLED: "1" },
      stdio: ["ignore", "pipe", "inherit"],
    });
    // It prints its address once it serves.
    if (this.child.stdout) await once(this.child.stdout, "data");
  }

  remove(): Promise<void> {
    return end(this.child);
  }
}
