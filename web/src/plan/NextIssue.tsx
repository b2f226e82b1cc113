import { Link } from "wouter";
import type { PlanOverview } from "../api/types";
import { formatCount } from "../lib/format";
import { planLink, recordLink } from "../lib/links";
import { Answer, headline, NoAnswer } from "../ui/Answer";
import { hasIssues } from "./Progress";

export function NextIssue({ question, overview }: { question: string; overview?: PlanOverview }) {
  if (!overview) return <NoAnswer question={question} word="Unknown" />;
  const { next, counts, milestones } = overview;
  if (next) {
    return (
      <Answer question={question} detail={next.title}>
        <Link href={recordLink(next.id)} className={`link truncate font-mono ${headline}`}>
          {next.id}
        </Link>
      </Answer>
    );
  }
  if (milestones.length === 0 && !hasIssues(counts)) {
    const how = (
      <Link href="/plan" className="link">
        Start one
      </Link>
    );
    return <NoAnswer question={question} word="No plan yet" detail={how} />;
  }
  const blocked = counts.BLOCKED ? (
    <Link href={planLink("board", { status: "BLOCKED" })} className="link">
      See {formatCount(counts.BLOCKED, "blocked issue")}
    </Link>
  ) : undefined;
  return <NoAnswer question={question} word="No issue is ready" detail={blocked} />;
}
