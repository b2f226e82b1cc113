import { Link } from "wouter";
import type { Repository } from "../api/types";
import { shortId } from "../lib/format";
import { Badge } from "../ui/Badge";
import { lookOf, summaryOf, useCheckoutVerdict } from "./verdict";

/** Whether a checkout's files are verified. With no answer it shows nothing, and the page says why. */
export function VerifiedBadge({ repository }: { repository: Repository }) {
  const { verdict } = useCheckoutVerdict(repository);
  if (!verdict) return null;

  const { word, icon: Icon, tone } = lookOf(verdict);
  const failed = verdict.commands.some(({ state }) => state === "failed");
  const reason = verdict.commands.find(({ verified }) => !verified)?.reason ?? summaryOf(verdict);
  return (
    <Link href="/verified" className="flex min-h-6 shrink-0 items-center rounded-full">
      <Badge tone={tone} title={`Content ${shortId(verdict.content)}: ${reason}`}>
        <Icon aria-hidden />
        {repository.clean === false && <span className="max-sm:hidden">work tree: </span>}
        {failed ? "check failed" : word.toLowerCase()}
        {verdict.verified && verdict.commands.some(({ flaky }) => flaky) && ", flaky"}
      </Badge>
    </Link>
  );
}
