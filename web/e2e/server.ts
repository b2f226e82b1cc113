import { expect } from "@playwright/test";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import type { Execution, NewToken, Role, Task } from "../src/api/types";
import { Clone } from "./clone";
import { end } from "./process";

const binary = path.resolve(process.env.MAJORDOMUS_TEST_BINARY ?? "bin/majordomus");

export const adminToken = "the-admin-token-of-the-tests";

/** The real binary, serving a repository of its own. */
export class Server {
  url = "";
  /** More arguments of `serve`, from its next start. */
  flags: string[] = [];
  /** More of its environment, from its next start. */
  variables: NodeJS.ProcessEnv = {};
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

  constructor(
    configuration: string,
    private readonly token?: string,
  ) {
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
    const env = { ...this.env, ...this.variables, MAJORDOMUS_ADMIN_TOKEN: this.token };
    const child = spawn(binary, ["serve", "--listen", listen, ...this.flags], { cwd: this.repository, env });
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
    await end(this.child);
  }

  async restart(...flags: string[]): Promise<void> {
    await this.kill();
    this.flags = flags;
    await this.start();
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Replaces majordomus.yaml, and waits until it offers this capability. */
  async declare(configuration: string, capability: string): Promise<void> {
    this.write("majordomus.yaml", configuration);
    await expect(() => this.call("GET", `/capabilities/${capability}`)).toPass({ intervals: [50] });
  }

  /** Starts a command through the API, and waits this long for its end. */
  run(command: string, input = {}, wait?: string): Promise<Execution> {
    return this.execute(`command.${command}`, input, wait);
  }

  execute(capability: string, input = {}, wait = "50s"): Promise<Execution> {
    return this.call("POST", `/executions?wait=${wait}`, JSON.stringify({ capability, input }));
  }

  /** Starts a task in the served checkout, and returns its id. */
  async startTask(title: string): Promise<string> {
    const { output, error } = await this.execute("task.start", { title, scope: ["lib"] });
    if (error) throw new Error(error.message);
    return (output as Task).id;
  }

  /** Imports these lines into the ledger. */
  importLines(...lines: string[]): Promise<Execution> {
    return this.call("POST", "/ledger?source=old.jsonl", `${lines.join("\n")}\n`);
  }

  /** Makes a token, and returns its secret. */
  async issue(name: string, role: Role): Promise<string> {
    return (await this.call<NewToken>("POST", "/tokens", JSON.stringify({ name, role }))).token;
  }

  /** The execution that was created last. */
  async latest(): Promise<Execution> {
    const [execution] = (await this.call<{ items: Execution[] }>("GET", "/executions?limit=1")).items;
    if (!execution) throw new Error("nothing has run");
    return execution;
  }

  /** Calls the API as an admin. */
  async call<T>(method: string, route: string, body?: string, more: Record<string, string> = {}): Promise<T> {
    const headers = this.token ? { ...more, Authorization: `Bearer ${this.token}` } : more;
    const response = await fetch(this.url + route, { method, headers, body });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as T;
  }

  /** Somebody's own checkout of the served repository. */
  clone(name: string, token = this.token): Clone {
    const folder = path.join(this.home, name);
    this.git("clone", "--quiet", ".", folder);
    return new Clone(folder, { ...this.env, MAJORDOMUS_URL: this.url, MAJORDOMUS_TOKEN: token });
  }

  page(route: string): string {
    return `${this.url}/cockpit${route}`;
  }
}
