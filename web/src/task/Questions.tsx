import { useQuery } from "@tanstack/react-query";
import { MessageCircleQuestion, MessageCircleReply } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { questionQuery } from "../api/queries";
import type { Question, Task } from "../api/types";
import { taskLink } from "../lib/links";
import { useRefusal } from "../session/roles";
import { Panel } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";
import { AnswerForm } from "./AnswerForm";
import { Byline } from "./Byline";
import { Overtaken } from "./Overtaken";
import { useAnswerDrafts } from "./useAnswerDrafts";

interface Props {
  title: string;
  questions: Question[];
  /** Set where questions of many tasks are listed, to link each by its task's title. An unlisted task shows its id. */
  tasks?: Task[];
  /** The text for an empty list. Without it, an empty panel is hidden. */
  none?: string;
  /** Shown below the last. */
  children?: ReactNode;
}

/** Questions with their answers, or a place to give one. */
export function Questions({ title, questions, tasks, none, children }: Props) {
  const refusal = useRefusal("operator", "Answering");
  const { drafts } = useAnswerDrafts();
  if (questions.length === 0 && !none) return null;

  const open = new Set(questions.filter((each) => each.open).map(({ id }) => id));
  // Keep showing a question that left the list while it had a draft. One task's own list drops no question.
  const departed = tasks ? [...drafts.values()].filter(({ question }) => !open.has(question.id)) : [];

  // Two equal lines that were imported share their id.
  const seen = new Map<string, number>();
  function keyOf({ id }: Question) {
    seen.set(id, (seen.get(id) ?? 0) + 1);
    return `${id} ${seen.get(id) ?? 0}`;
  }
  return (
    <Panel title={title} tools={open.size > 0 && <Refusal reason={refusal} />} flush>
      {questions.length + departed.length === 0 && <p className="p-3 text-muted">{none}</p>}
      <ul className="divide-y">
        {questions.map((question) => (
          <Row key={keyOf(question)} question={question} tasks={tasks} closed={!open.has(question.id)} />
        ))}
        {departed.map(({ question }) => (
          <Departed key={question.id} question={question} tasks={tasks} />
        ))}
      </ul>
      {children}
    </Panel>
  );
}

interface RowProps {
  question: Question;
  tasks?: Task[];
}

/** A question that has left the list while an answer to it was being written. */
function Departed({ question, tasks }: RowProps) {
  const { data } = useQuery(questionQuery(question));
  const now = data ?? question;
  return <Row question={now} tasks={tasks} closed={!now.open} />;
}

function Row({ question, tasks, closed }: RowProps & { closed: boolean }) {
  const refusal = useRefusal("operator", "Answering");
  return (
    <li className="flex gap-2.5 px-3 py-2.5">
      {question.open ? (
        <MessageCircleQuestion role="img" aria-label="Open" className="mt-0.75 text-warn" />
      ) : (
        <MessageCircleReply role="img" aria-label="Answered" className="mt-0.75 text-muted" />
      )}
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-medium whitespace-pre-wrap">{question.question}</p>
        <div className="flex flex-wrap items-center gap-x-3">
          <Byline did="Asked" origin={question} />
          {tasks && question.task_id && (
            <Link href={taskLink(question.task_id)} className="link truncate text-xs/6">
              {tasks.find(({ id }) => id === question.task_id)?.title ?? question.task_id}
            </Link>
          )}
        </div>
        {question.open && !refusal && <AnswerForm question={question} />}
        {question.answered && (
          <div className="mt-1 border-l-2 border-line-strong pl-3">
            <p className="whitespace-pre-wrap">{question.answer}</p>
            <Byline did="Answered" origin={question.answered} />
          </div>
        )}
        {closed && <Overtaken question={question} />}
      </div>
    </li>
  );
}
