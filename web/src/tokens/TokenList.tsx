import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { tokensQuery } from "../api/queries";
import type { Token } from "../api/types";
import { Badge } from "../ui/Badge";
import { RequestError } from "../ui/Callout";
import { Card, Empty, Loading } from "../ui/Layout";
import { CalendarDate, RelativeTime } from "../ui/Time";
import { Revoke } from "./Revoke";

export function TokenList() {
  const { data, error, isPending } = useQuery(tokensQuery);
  return (
    <div className="flex flex-col gap-4">
      <RequestError error={error} />
      {isPending && <Loading />}
      {data && (
        <Card>
          {data.items.length === 0 ? (
            <Empty icon={KeyRound} title="No tokens yet">
              <p>Give each person and each CI system its own, with the least role that it needs.</p>
            </Empty>
          ) : (
            <ul aria-label="Tokens" className="divide-y">
              {data.items.map((token) => (
                <Row key={`${token.name} ${token.created_at}`} token={token} />
              ))}
            </ul>
          )}
        </Card>
      )}
    </div>
  );
}

function Row({ token }: { token: Token }) {
  const { name, role, created_at, created_by, expires_at, expired, from_environment } = token;
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-2 px-3 py-2">
      <div className="min-w-0 flex-1">
        <div className="flex min-h-6 flex-wrap items-center gap-x-2">
          <span className="font-medium wrap-anywhere">{name}</span>
          <Badge tone={role === "admin" ? "accent" : "neutral"}>{role}</Badge>
          {expired && <Badge tone="warn">expired</Badge>}
        </div>
        <p className="text-xs/5 wrap-anywhere text-muted">
          {from_environment ? (
            <>
              It is <code>MAJORDOMUS_ADMIN_TOKEN</code>, which only a restart can change.
            </>
          ) : (
            <>
              Created {created_at && <RelativeTime at={created_at} />}
              {created_by && ` by ${created_by}`} ·{" "}
              {expired ? "Expired" : expires_at ? "Expires" : "Never expires"}{" "}
              {expires_at && <CalendarDate at={expires_at} />}
            </>
          )}
        </p>
      </div>
      {!from_environment && <Revoke name={name} />}
    </li>
  );
}
