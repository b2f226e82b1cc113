import { useEffect } from "react";
import type { Question } from "../api/types";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Callout } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { useAnswerDrafts } from "./useAnswerDrafts";

/** Keeps what was typed for a question that another answer has closed. */
export function Overtaken({ question }: { question: Question }) {
  const { name } = useSession();
  const { drafts, setText } = useAnswerDrafts();
  const text = drafts.get(question.id)?.text.trim();
  const first = question.answered?.actor;
  // A notice can bring one's own answer before the server's reply does, or in place of it.
  const recorded = first === name && question.answer === text;
  const spent = text === "" || (text !== undefined && recorded);
  useEffect(() => {
    if (spent) setText(question, "");
  });
  if (!text || spent) return null;
  return (
    <div className="mt-2 flex max-w-3xl flex-col gap-2">
      <Callout severity="warning" suggestion="Record a decision if that answer does not hold.">
        {first ?? "Somebody"} answered first, so this answer of yours was not recorded.
      </Callout>
      <CodeBlock text={text} what="your answer" />
      <div>
        <Button onClick={() => setText(question, "")}>Discard my answer</Button>
      </div>
    </div>
  );
}
