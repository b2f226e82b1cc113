import type { Role } from "../api/types";
import { useSession } from "./session";

/** From least to most. */
export const roles: Record<Role, string> = {
  viewer: "Reads everything, and changes nothing.",
  reporter: "Also reports runs from its own checkout. Made for CI.",
  operator: "Also runs commands on the server, and writes.",
  admin: "Also manages tokens, imports and backups.",
};

export const roleNames = Object.keys(roles) as Role[];

/** Why this session may not do what needs a role, or nothing if it may. The server has the last word. */
export function useRefusal(least: Role, action: string): string | undefined {
  const { role } = useSession();
  if (roleNames.indexOf(role) >= roleNames.indexOf(least)) return undefined;
  return `${action} needs the role ${least}, and yours is ${role}.`;
}
