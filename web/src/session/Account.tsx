import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { signOut, useSession } from "./session";

/** Who is signed in. A server that asks for no token has nobody to sign out. */
export function Account() {
  const { name, role, open } = useSession();
  const leave = useMutation({ mutationFn: signOut });
  if (open) return null;

  return (
    <section
      aria-label="Account"
      className="flex min-w-0 flex-wrap items-center gap-x-2 mt-1.5 border-t pt-2 pl-2.5"
    >
      <p className="flex min-w-0 flex-1 flex-col">
        <span title={name} className="max-w-full truncate font-medium">
          {name}
        </span>
        <span className="text-xs text-muted">{role}</span>
      </p>
      <Button variant="quiet" disabled={leave.isPending} onClick={() => leave.mutate()}>
        <LogOut aria-hidden />
        Sign out
      </Button>
      {leave.error && (
        <div className="w-full pt-2">
          <RequestError error={leave.error} />
        </div>
      )}
    </section>
  );
}
