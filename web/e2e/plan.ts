import type { Server } from "./server";

type Fields = Record<string, string | boolean | string[]>;

export function write(server: Server, folder: string, id: string, fields: Fields, more = ""): void {
  const all: Fields = {
    id,
    title: `Title of ${id}`,
    slug: "slug",
    priority: "p2",
    acceptance_criteria: ["It adds up"],
    validation: ["true"],
    evidence_required: ["tests"],
    ...fields,
  };
  const lines = Object.entries(all).map(([key, value]) =>
    Array.isArray(value)
      ? `${key}:${value.map((item) => `\n  - ${JSON.stringify(item)}`).join("") || " []"}`
      : `${key}: ${JSON.stringify(value)}`,
  );
  server.write(`.ai/repo/project/${folder}/${id}.yaml`, `${lines.join("\n")}\n${more}`);
}

/** Writes a milestone's file, and the project's, as a person would. */
export function writeMilestone(server: Server, id: string, fields: Fields = {}): void {
  server.write(
    ".ai/repo/project/project.yaml",
    "schema_version: 1\nname: shop\nrepository: shop\ndefault_branch: main\n",
  );
  write(server, "milestones", id, { problem: "It is slow", outcome: "It is quick", ...fields }, "order: 1\n");
}

/** Writes an issue's file, with more YAML at its end. */
export function writeIssue(server: Server, id: string, fields: Fields = {}, more?: string): void {
  const usual = { milestone: "M1", profile: "implementation", objective: "Count it", scope: [`lib/${id}`] };
  write(server, "issues", id, { ...usual, ...fields }, more);
}

/** A time from before stamps needed a seal. */
export const longAgo = "2026-01-05T10:00:00Z";
