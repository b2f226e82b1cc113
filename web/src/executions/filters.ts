import { useLocation } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { executionsLink } from "../lib/links";

const names = [
  "path",
  "commit",
  "state",
  "capability",
  "actor",
  "branch",
  "task",
  "parent",
  "since",
] as const;

export type FilterName = (typeof names)[number];
export type Filters = Partial<Record<FilterName, string>>;

/** The list's filters and page, which live in the URL under the API's own names. */
export function useFilters() {
  const [, navigate] = useLocation();
  // The router's useSearchParams decodes twice, which would mangle a path with a % in it.
  const query = new URLSearchParams(useSearch());
  const filters: Filters = {};
  for (const name of names) {
    const value = query.get(name);
    if (value) filters[name] = value;
  }

  return {
    filters,
    cursor: query.get("cursor") ?? undefined,
    setFilter: (name: FilterName, value: string) => navigate(executionsLink({ ...filters, [name]: value })),
  };
}
