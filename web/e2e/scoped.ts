import type { Server } from "./server";

export const scoped = `verify: [api, web]
commands:
  api: { run: "cat api/* && ! grep -q bad api/main", inputs: [api], workspace: isolated }
  web: { run: "cat web/page && if [ -e .git/peek ]; then cat README.md; fi", inputs: [web] }
`;

export const gates = `gates:
  merge: { definitions: served }
  release: { reuse: exact }
`;

export function commit(server: Server, files: Record<string, string>): string {
  for (const [name, content] of Object.entries(files)) server.write(name, content);
  server.git("add", ".");
  server.git("commit", "--quiet", "--message", `Change ${Object.keys(files).join(", ")}`);
  return server.git("rev-parse", "HEAD");
}

/** Commits two packages, each with a check that has it as its inputs. */
export function declareScoped(server: Server, more = ""): string {
  return commit(server, { "majordomus.yaml": scoped + more, "api/main": "good", "web/page": "hello" });
}

/** Commits on a new branch, and leaves the served checkout on main. */
export function branch(server: Server, name: string, files: Record<string, string>): void {
  server.git("switch", "--quiet", "--create", name);
  commit(server, files);
  server.git("switch", "--quiet", "main");
}
