import { useLocation } from "wouter";
import { useSearch } from "wouter/use-browser-location";

/** A list's filters and page, which live in the URL under the API's own names. */
export function useUrlFilters<Name extends string>(
  names: readonly Name[],
  link: (filters: Partial<Record<Name, string>>) => string,
) {
  const [, navigate] = useLocation();
  // The router's useSearchParams decodes twice, which would mangle a path with a % in it.
  const query = new URLSearchParams(useSearch());
  const filters: Partial<Record<Name, string>> = {};
  for (const name of names) {
    const value = query.get(name);
    if (value) filters[name] = value;
  }

  return {
    filters,
    cursor: query.get("cursor") ?? undefined,
    /** The props that tie a control to one filter. */
    bind: (name: Name) => ({
      value: filters[name] ?? "",
      onApply: (value: string) => navigate(link({ ...filters, [name]: value })),
    }),
  };
}
