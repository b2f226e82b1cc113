import { expect } from "@playwright/test";
import { configuration } from "./fixtures";
import type { Server } from "./server";

/** Stands in for codex, which writes its answer to the file named after -o. */
function answering(answer: object): string {
  return `until [ "$1" = -o ]; do shift; done\ncat > "$2" <<'END'\n${JSON.stringify(answer)}\nEND`;
}

const scripts = {
  keen: answering({
    stance: "supports",
    confidence: "high",
    conclusion: "A cache pays: prices change once a day.",
    actions: ["Expire it at midnight."],
  }),
  wary: answering({
    stance: "opposes",
    confidence: "medium",
    conclusion: "A stale price costs more than a slow page.",
    risks: ["<img src=x onerror=alert(1)>", "Two tills show different prices."],
    falsifiers: ["No price changed within a day last year."],
  }),
  broken: `echo "error: unexpected argument '--output-schema' found" >&2; exit 2`,
  slow: "sleep 600",
};

/** Declares an advisor for each script, one that is not installed, and a skill. */
export async function declareAdvisors(server: Server): Promise<void> {
  for (const [name, script] of Object.entries(scripts)) {
    server.write(`${name}.sh`, `#!/bin/sh\ncat > /dev/null\n${script}\n`, 0o755);
  }
  server.write(".agents/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidy the shop.\n---\nSweep.\n");
  const advisors = [...Object.keys(scripts), "absent"].map(
    (name) => `  ${name}: {adapter: codex-exec, program: ./${name}.sh}\n`,
  );
  server.write("majordomus.yaml", `${configuration}skills: {agent: [cat]}\nadvisors:\n${advisors.join("")}`);
  await expect.poll(async () => JSON.stringify(await server.call("GET", "/advisors"))).toContain("absent");
}
