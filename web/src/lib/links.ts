/** The path of the list of executions under these filters. Empty ones are left out. */
export function executionsLink(filters: Record<string, string | undefined> = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(filters)) if (value) query.set(name, value);
  return query.size > 0 ? `/executions?${query.toString()}` : "/executions";
}

export function executionLink(id: string): string {
  return `/executions/${encodeURIComponent(id)}`;
}

export function runLink(capability: string): string {
  return `/run/${encodeURIComponent(capability)}`;
}
