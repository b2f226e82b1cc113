import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { answer, api } from "../api/client";
import type { PersonSignIn } from "../api/types";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Empty, Loading, Panel } from "../ui/Layout";
import { RelativeTime } from "../ui/Time";

const queryKey = ["sign-ins"];

/** People's browser sign-ins and personal tokens. */
export function SignInList() {
  const { data, error, isPending } = useQuery({
    queryKey,
    queryFn: ({ signal }) => answer(api.GET("/sign-ins", { signal })),
    // Polled, since the server sends no notice when a sign-in begins or expires.
    refetchInterval: 15_000,
  });
  return (
    <Panel title="People" flush>
      <RequestError error={error} />
      {isPending && <Loading />}
      {data?.items.length === 0 ? (
        <Empty icon={Users} title="Nobody is signed in through the provider">
          <p>Send people this server’s address.</p>
        </Empty>
      ) : (
        <ul aria-label="Sign-ins" className="divide-y">
          {data?.items.map((signIn) => (
            <Row key={signIn.id} signIn={signIn} />
          ))}
        </ul>
      )}
    </Panel>
  );
}

function Row({ signIn }: { signIn: PersonSignIn }) {
  const { id, kind, name, role, machine, from, created_at, expires_at } = signIn;
  const client = useQueryClient();
  const end = useMutation({
    mutationFn: () => answer(api.DELETE("/sign-ins/{id}", { params: { path: { id } } })),
    onSuccess: () => client.invalidateQueries({ queryKey }),
  });
  const holder = kind === "token" ? `Personal token on ${machine}` : `Browser at ${from}`;
  const expiry = new Date(expires_at).toLocaleString([], {
    weekday: "short",
    hour: "numeric",
    minute: "2-digit",
  });
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-2 px-3 py-2">
      <div className="min-w-0 flex-1">
        <div className="flex min-h-6 flex-wrap items-center gap-x-2">
          <span className="font-medium wrap-anywhere">{name}</span>
          <Badge tone={role === "admin" ? "accent" : "neutral"}>{role}</Badge>
        </div>
        <p className="text-xs/5 wrap-anywhere text-muted">
          {holder} · Began <RelativeTime at={created_at} /> · Expires {expiry}
        </p>
      </div>
      <Button once disabled={end.isPending} onClick={() => end.mutate()}>
        End<span className="sr-only">{` ${name}: ${holder}`}</span>
      </Button>
      {end.error && (
        <div className="w-full">
          <RequestError error={end.error} />
        </div>
      )}
    </li>
  );
}
