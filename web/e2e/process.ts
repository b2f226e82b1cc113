import type { ChildProcess } from "node:child_process";
import { once } from "node:events";

/** Kills a process, if it runs, and waits for its exit. */
export async function end(child?: ChildProcess): Promise<void> {
  if (child?.pid && child.kill("SIGKILL")) await once(child, "exit");
}
