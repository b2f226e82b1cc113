import { execFile } from "node:child_process";

/** A checkout that is not the served one, in whose scripts `majordomus` is the binary under test. */
export class Clone {
  constructor(
    readonly folder: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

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
