import type { Role } from "../api/types";
import { useSession } from "./session";

/** From least to most. */
export const roles: Record<Role, string> = {
  viewer: "Reads everything, and changes nothing.",
  reporter: "Also reports runs from its own checkout. Made for CI.",
  worker: "Also runs a queue’s commands, as whoever asked for them.",
  operator: "Reports, runs commands on the server, and writes. It is no worker.",
  admin: "Does all of these, and manages tokens, imports and backups.",
};

export const roleNames = Object.keys(roles) as Role[];

function covers(role: Role, least: Role): boolean {
  if (role === "operator" && least === "worker") return false;
  return roleNames.indexOf(role) >= roleNames.indexOf(least);
}

/** Why this session may not do what needs a role, or nothing if it may. The server has the last word. */
export function useRefusal(least: Role, action: string): string | undefined {
  const { role } = useSession();
  if (covers(role, least)) return undefined;
  return `${action} needs the role ${least}, and yours is ${role}.`;
}
