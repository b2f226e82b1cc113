type Query = Record<string, string | undefined>;

/** A path with a query. Empty values are left out. */
export function withQuery(path: string, values: Query): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) if (value) query.set(name, value);
  return query.size > 0 ? `${path}?${query.toString()}` : path;
}

export function executionsLink(filters: Query = {}): string {
  return withQuery("/executions", filters);
}

export function historyLink(filters: Query = {}): string {
  return withQuery("/history", filters);
}

export function executionLink(id: string): string {
  return `/executions/${encodeURIComponent(id)}`;
}

export function runLink(capability: string): string {
  return `/run/${encodeURIComponent(capability)}`;
}

export function consultationLink(execution: string): string {
  return `/advisors/${encodeURIComponent(execution)}`;
}
