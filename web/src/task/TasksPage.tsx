import { ListTodo } from "lucide-react";
import { Link } from "wouter";
import type { TaskQuery } from "../api/types";
import { tasksLink } from "../lib/links";
import { useSearchKey } from "../lib/useHotkey";
import { useUrlFilters } from "../lib/useUrlFilters";
import { useRefusal } from "../session/roles";
import { buttonClass } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { ChoiceFilter, type Choices, TextFilter } from "../ui/Filter";
import { Card, Empty, Loading, Page, Panel } from "../ui/Layout";
import { More } from "../ui/More";
import { NoMatch } from "../ui/NoMatch";
import { Pager } from "../ui/Pager";
import { Refusal } from "../ui/Refusal";
import { Questions } from "./Questions";
import { TaskTable } from "./TaskTable";
import { useTaskLists } from "./useTaskLists";

const stateChoices: Choices = [
  ["active", "Active"],
  ["finished", "Finished"],
  ["closed", "Closed by a handover"],
];

const startCommand = 'majordomus start "What it is for" --scope PATHS';

export default function TasksPage() {
  const { filters, cursor, bind } = useUrlFilters(["owner", "host", "state"], tasksLink);
  // Whatever the URL holds goes to the server, which says what is wrong with it.
  const lists = useTaskLists({ ...filters, cursor } as TaskQuery);
  const narrowed = Object.keys(filters).length > 0 || cursor !== undefined;
  const searchKey = useSearchKey();

  const older = lists.ended?.data?.next_cursor;
  return (
    <Page title="Tasks">
      <div role="search" aria-label="Filters" className="grid grid-cols-2 gap-2 lg:grid-cols-4">
        <TextFilter {...bind("owner")} label="Owner" placeholder="name" {...searchKey} />
        <TextFilter {...bind("host")} label="Host" placeholder="name" />
        <ChoiceFilter {...bind("state")} label="State" choices={stateChoices} />
        {Object.keys(filters).length > 0 && (
          <div className="flex items-center">
            <Link href="/tasks" className={buttonClass("quiet")}>
              Clear
            </Link>
          </div>
        )}
      </div>
      <RequestError error={lists.error} />
      {lists.isPending ? (
        <Loading />
      ) : (
        <div aria-busy={lists.isStale} className="flex flex-col gap-4 fades-when-busy">
          <Lists lists={lists} narrowed={narrowed} />
          <Pager
            newest={cursor && tasksLink(filters)}
            older={older && tasksLink({ ...filters, cursor: older })}
          />
        </div>
      )}
    </Page>
  );
}

function Lists({ lists, narrowed }: { lists: ReturnType<typeof useTaskLists>; narrowed: boolean }) {
  const active = lists.active?.data?.pages.flatMap(({ items }) => items);
  const questions = lists.questions?.data?.pages.flatMap(({ items }) => items) ?? [];
  const ended = lists.ended?.data?.items ?? [];
  const none = !lists.error && !active?.length && ended.length === 0;

  return (
    <>
      {none && (
        <Card>
          {narrowed ? (
            <NoMatch noun="task" all="/tasks">
              Filters combine, and an owner or a host is found by its whole name.
            </NoMatch>
          ) : (
            <NoneYet />
          )}
        </Card>
      )}
      {active && !none && (
        <Panel title="Active" flush>
          {active.length > 0 ? (
            <TaskTable name="Active tasks" tasks={active} />
          ) : narrowed ? (
            <p className="p-3 text-muted">No active task matches.</p>
          ) : (
            <p className="p-3 text-muted">
              No task is active. Start one with <code className="text-xs text-ink">{startCommand}</code>.
            </p>
          )}
          <More of={lists.active}>Show older active tasks</More>
        </Panel>
      )}
      <Questions title="Open questions" questions={questions} tasks={active ?? []}>
        <More of={lists.questions}>Show older questions</More>
      </Questions>
      {ended.length > 0 && (
        <Panel title="Ended" flush>
          <TaskTable name="Ended tasks" tasks={ended} />
        </Panel>
      )}
    </>
  );
}

function NoneYet() {
  const refusal = useRefusal("operator", "Starting a task");
  return (
    <Empty icon={ListTodo} title="No tasks yet">
      <p>A task is a piece of work with a scope, which ends only with proof. Start one in your checkout:</p>
      <CodeBlock text={startCommand} what="the command" />
      <Refusal reason={refusal} />
    </Empty>
  );
}
