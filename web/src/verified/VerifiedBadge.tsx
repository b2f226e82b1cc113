import { Link } from "wouter";
import { shortId } from "../lib/format";
import { Badge } from "../ui/Badge";
import { lookOf, useVerdict } from "./verdict";

/** Whether a content is verified. With no answer it shows nothing, and the page says why. */
export function VerifiedBadge({ content }: { content: string }) {
  const { verdict } = useVerdict({ content });
  if (!verdict) return null;

  const { word, icon: Icon, tone } = lookOf(verdict);
  const reason = verdict.commands.find(({ verified }) => !verified)?.reason ?? "every command passed";
  return (
    <Link href="/verified" className="flex min-h-6 shrink-0 items-center rounded-full">
      <Badge tone={tone} title={`Content ${shortId(content)}: ${reason}`}>
        <Icon aria-hidden />
        {word.toLowerCase()}
        {verdict.verified && verdict.commands.some(({ flaky }) => flaky) && ", flaky"}
      </Badge>
    </Link>
  );
}
