import { useState } from "react";
import { Link, useLocation } from "wouter";
import type { Capability } from "../api/types";
import { isCommand, isSkill, shortName } from "../lib/commandLine";
import { runLink } from "../lib/links";
import { useSearchKey } from "../lib/useHotkey";

export function CapabilityPicker({
  capabilities,
  selected,
}: {
  capabilities: Capability[];
  selected?: string;
}) {
  const [, navigate] = useLocation();
  const [filter, setFilter] = useState("");
  const searchKey = useSearchKey();

  const found = capabilities.filter(({ id, title }) =>
    `${id} ${title}`.toLowerCase().includes(filter.toLowerCase()),
  );
  const groups = {
    Commands: found.filter(({ id }) => isCommand(id)),
    Skills: found.filter(({ id }) => isSkill(id)),
    "Built in": found.filter(({ id }) => !isCommand(id) && !isSkill(id)),
  };
  const [first] = Object.values(groups).flat();

  return (
    <nav aria-label="Capabilities" className="flex flex-col gap-4">
      <input
        {...searchKey}
        type="search"
        aria-label="Find a capability"
        placeholder="Find  ( / )"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && first) navigate(runLink(first.id));
        }}
        className="control"
      />
      {!first && <p className="px-2.5 text-muted">Nothing has that name.</p>}
      {Object.entries(groups).map(
        ([name, members]) =>
          members.length > 0 && (
            <div key={name}>
              <h2 className="px-2.5 pb-1 text-xs text-muted">{name}</h2>
              <ul>
                {members.map(({ id, title }) => (
                  <li key={id}>
                    <Link
                      href={runLink(id)}
                      title={title}
                      aria-current={id === selected ? "page" : undefined}
                      className="flex h-8 items-center gap-2 rounded-md px-2.5 hover:bg-raised aria-[current]:bg-raised aria-[current]:text-accent"
                    >
                      <span className="max-w-full shrink-0 truncate font-medium">{shortName(id)}</span>
                      {title !== shortName(id) && (
                        <span className="truncate text-xs text-muted">{title}</span>
                      )}
                    </Link>
                  </li>
                ))}
              </ul>
            </div>
          ),
      )}
    </nav>
  );
}
