import type { ReactNode } from "react";
import { formatJson, isObject, plainText } from "../api/json";
import { CodeBlock } from "../ui/Copy";
import { Fact, Facts, Panel } from "../ui/Layout";

/** An input or an output: as a list while it is small and flat, and as JSON beyond that. */
export function ValuePanel({ title, value, tools }: { title: string; value: unknown; tools?: ReactNode }) {
  if (value === undefined) return null;
  const entries = isObject(value) ? Object.entries(value) : undefined;
  const flat = entries?.every(([, item]) => !isObject(item) && plainText(item).length <= 200);

  return (
    <Panel title={title} tools={tools}>
      {!entries || !flat ? (
        <CodeBlock text={formatJson(value, 2)} what={`the ${title.toLowerCase()}`} />
      ) : entries.length === 0 ? (
        <p className="text-muted">None</p>
      ) : (
        <Facts>
          {entries.map(([name, item]) => (
            <Fact key={name} name={name}>
              <code className="text-xs whitespace-pre-wrap">{plainText(item) || '""'}</code>
            </Fact>
          ))}
        </Facts>
      )}
    </Panel>
  );
}
