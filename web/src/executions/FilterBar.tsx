import { useQuery } from "@tanstack/react-query";
import { ListFilter } from "lucide-react";
import { type ComponentProps, useRef, useState } from "react";
import { Link } from "wouter";
import { capabilitiesQuery } from "../api/queries";
import { shortName } from "../lib/commandLine";
import { useHotkey } from "../lib/useHotkey";
import { Button, buttonClass } from "../ui/Button";
import { states } from "../ui/State";
import { type FilterName, useFilters } from "./filters";

type Choices = (readonly [value: string, label: string])[];

const stateChoices: Choices = Object.entries(states).map(([state, { word }]) => [state, word]);
const sinceChoices: Choices = [
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
];
const lessUsed = ["actor", "branch", "task", "parent", "since"] as const;

export function FilterBar() {
  const { filters } = useFilters();
  const capabilities = useQuery(capabilitiesQuery).data?.items ?? [];
  const [expanded, setExpanded] = useState(false);
  const path = useRef<HTMLInputElement>(null);
  useHotkey("/", () => path.current?.select());

  const lessUsedActive = lessUsed.some((name) => filters[name]);
  const showAll = expanded || lessUsedActive;
  return (
    <div role="search" aria-label="Filters" className="grid grid-cols-2 gap-2 lg:grid-cols-5">
      <TextFilter name="path" label="Changed" placeholder="file or folder" ref={path} aria-keyshortcuts="/" />
      <TextFilter name="commit" label="Commit" placeholder="id or prefix" />
      <ChoiceFilter name="state" label="State" choices={stateChoices} />
      <ChoiceFilter
        name="capability"
        label="Capability"
        choices={capabilities.map(({ id }) => [id, shortName(id)])}
      />
      <div className="flex items-center gap-1 max-lg:order-last max-lg:col-span-2">
        <Button
          variant="quiet"
          aria-expanded={showAll}
          disabled={lessUsedActive}
          onClick={() => setExpanded(!expanded)}
        >
          <ListFilter aria-hidden />
          {showAll ? "Fewer" : "More"}
          <span className="sr-only"> filters</span>
        </Button>
        {Object.keys(filters).length > 0 && (
          <Link href="/executions" className={buttonClass("quiet")}>
            Clear
          </Link>
        )}
      </div>
      {showAll && (
        <>
          <TextFilter name="actor" label="Actor" placeholder="name" />
          <TextFilter name="branch" label="Branch" placeholder="name" />
          <TextFilter name="task" label="Task" placeholder="id" />
          <TextFilter name="parent" label="Parent" placeholder="execution id" />
          <ChoiceFilter name="since" label="Since" choices={sinceChoices} />
        </>
      )}
    </div>
  );
}

interface FilterProps {
  name: FilterName;
  label: string;
}

function frameClass(active: boolean): string {
  return `control flex items-center gap-2 py-0 pr-1 text-muted -outline-offset-1 outline-accent focus-within:outline-2 ${active ? "border-accent" : ""}`;
}

const fieldClass = "h-7.5 w-full min-w-0 bg-surface text-ink outline-none placeholder:text-muted";

/** It applies on Enter, on leaving the field, and when it is emptied. */
function TextFilter({ name, label, ...props }: FilterProps & ComponentProps<"input">) {
  const { filters, setFilter } = useFilters();
  const value = filters[name] ?? "";
  const [draft, setDraft] = useState<string>();

  function apply(text = value) {
    setDraft(undefined);
    if (text !== value) setFilter(name, text.trim());
  }
  return (
    <label className={frameClass(value !== "")}>
      {label}
      <input
        {...props}
        type="search"
        spellCheck={false}
        autoCapitalize="off"
        value={draft ?? value}
        onChange={({ target }) => (target.value ? setDraft(target.value) : apply(""))}
        onBlur={() => apply(draft)}
        onKeyDown={(event) => {
          if (event.key === "Enter") apply(draft);
        }}
        className={fieldClass}
      />
    </label>
  );
}

function ChoiceFilter({ name, label, choices }: FilterProps & { choices: Choices }) {
  const { filters, setFilter } = useFilters();
  const value = filters[name] ?? "";
  const unlisted = value !== "" && !choices.some(([choice]) => choice === value);
  return (
    <label className={frameClass(value !== "")}>
      {label}
      <select value={value} onChange={({ target }) => setFilter(name, target.value)} className={fieldClass}>
        <option value="">Any</option>
        {unlisted && <option>{value}</option>}
        {choices.map(([choice, words]) => (
          <option key={choice} value={choice}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}
