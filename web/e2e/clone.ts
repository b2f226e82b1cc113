import { type ChildProcess, execFile, spawn } from "node:child_process";

/** A checkout that is not the served one, in whose scripts `majordomus` is the binary under test. */
export class Clone {
  constructor(
    readonly folder: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Starts the binary at its root. The caller ends it. */
  begin(...args: string[]): ChildProcess {
    return spawn(this.env.CLI ?? "majordomus", args, { cwd: this.folder, env: this.env, stdio: "ignore" });
  }

  /** Runs a script at its root, and returns the exit code. It is ended after a minute. */
  sh(script: string, env: NodeJS.ProcessEnv = {}): Promise<number | null> {
    return new Promise((resolve) => {
      const options = { cwd: this.folder, env: { ...this.env, ...env }, timeout: 60_000 };
      const child = execFile("sh", ["-c", `majordomus() { "$CLI" "$@"; }; ${script}`], options, () =>
        resolve(child.exitCode),
      );
    });
  }
}
