import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import type { Execution } from "../src/api/types";

const binary = path.resolve(process.env.MAJORDOMUS_TEST_BINARY ?? "bin/majordomus");

/** The real binary, serving a repository of its own. */
export class Server {
  url = "";
  private child?: ChildProcess;
  private readonly home = mkdtempSync(path.join(tmpdir(), "majordomus-cockpit-"));
  private readonly repository = path.join(this.home, "shop");
  // Nothing of the user's own reaches git or the server.
  private readonly env = {
    PATH: process.env.PATH,
    HOME: this.home,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
    CLI: binary,
  };

  constructor(configuration: string) {
    mkdirSync(this.repository);
    this.write("majordomus.yaml", configuration);
    this.write("README.md", "# Shop\n");
    this.git("init", "--quiet", "--initial-branch=main");
    this.git("add", ".");
    this.git("commit", "--quiet", "--message", "Open the shop");
  }

  write(name: string, content = "", mode = 0o644): void {
    const file = path.join(this.repository, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.repository, env: this.env, encoding: "utf8" }).trim();
  }

  /** Starts it on a free port, or again on the one that it had. */
  async start(): Promise<void> {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const child = spawn(binary, ["serve", "--listen", listen], { cwd: this.repository, env: this.env });
    this.child = child;
    let stderr = "";
    child.stderr.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
    this.url = await new Promise((resolve, reject) => {
      createInterface(child.stdout).once("line", resolve);
      child.once("error", reject);
      child.once("close", () => reject(new Error(`the server ended before it was ready:\n${stderr}`)));
    });
  }

  /** Ends it as a crash would. What it was running ends with it. */
  async kill(): Promise<void> {
    if (this.child?.pid && this.child.kill("SIGKILL")) await once(this.child, "exit");
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Starts a command through the API, and waits this long for its end. */
  run(command: string, input = {}, wait?: string): Promise<Execution> {
    return this.execute(`command.${command}`, input, wait);
  }

  async execute(capability: string, input = {}, wait = "50s"): Promise<Execution> {
    const body = JSON.stringify({ capability, input });
    const response = await fetch(`${this.url}/executions?wait=${wait}`, { method: "POST", body });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Execution;
  }

  /** Imports these lines into the ledger. */
  async importLines(...lines: string[]): Promise<Execution> {
    const body = `${lines.join("\n")}\n`;
    const response = await fetch(`${this.url}/ledger?source=old.jsonl`, { method: "POST", body });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Execution;
  }

  page(route: string): string {
    return `${this.url}/cockpit${route}`;
  }
}
