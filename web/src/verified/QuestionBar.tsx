import { useState } from "react";
import { Link, useLocation } from "wouter";
import { faultOf } from "../api/client";
import type { VerifiedQuestion } from "../api/types";
import { verifiedLink } from "../lib/links";
import { buttonClass } from "../ui/Button";
import { ChoiceFilter, TextFilter } from "../ui/Filter";
import type { Asked } from "./verdict";

export function QuestionBar({ question, verdict, error }: Asked & { question: VerifiedQuestion }) {
  const [, navigate] = useLocation();
  const { rev = "", content = "", gate = "", command = [] } = question;
  const ask = (change: VerifiedQuestion) => navigate(verifiedLink({ ...question, ...change }));

  // The last answer's gates stay while the next one loads, so that the selector keeps the focus.
  const fault = faultOf(error);
  const current = fault.cause === "nothing_to_check" ? fault : verdict;
  const [last, setLast] = useState(current);
  if (current && current !== last) setLast(current);
  const gates = last?.gates ?? [];

  return (
    <div
      role="search"
      aria-label="Question"
      className={`grid grid-cols-1 gap-2 ${gates.length > 0 ? "lg:grid-cols-[1fr_1fr_1fr_10rem_4rem]" : "lg:grid-cols-[1fr_1fr_1fr_4rem]"}`}
    >
      <TextFilter
        label="Revision"
        placeholder="commit, branch or tag"
        value={rev}
        onApply={(text) => ask({ rev: text, content: undefined })}
      />
      <TextFilter
        label="Content"
        placeholder="or a full content id"
        value={content}
        onApply={(text) => ask({ content: text, rev: undefined })}
      />
      <TextFilter
        label="Commands"
        placeholder="lint test@linux"
        value={command.join(" ")}
        onApply={(text) => ask({ command: text.split(/,?\s+/) })}
      />
      {gates.length > 0 && (
        <ChoiceFilter
          label="Gate"
          none="None"
          value={gate}
          choices={gates.map((name) => [name, name])}
          onApply={(name) => ask({ gate: name })}
        />
      )}
      {(rev || content || gate || command.length > 0) && (
        <div className="flex items-center">
          <Link href="/verified" className={buttonClass("quiet")}>
            Clear
          </Link>
        </div>
      )}
    </div>
  );
}
