import type { Execution } from "../api/types";
import { programOf, shellQuote } from "../lib/commandLine";
import { Badge } from "../ui/Badge";
import { CodeBlock } from "../ui/Copy";
import { Fact, Facts, Panel } from "../ui/Layout";
import { ValuePanel } from "./ValuePanel";

export function Input({ execution: { capability, input, custom_input } }: { execution: Execution }) {
  const program = programOf(capability, input);
  if (!program) {
    const custom = custom_input && <Badge title="Some parameter was not at its default">custom</Badge>;
    return <ValuePanel title="Input" value={input} tools={custom} />;
  }
  return (
    <Panel title="Program">
      <CodeBlock text={program.argv.map(shellQuote).join(" ")} what="the program and its arguments" />
      {program.dir && (
        <Facts>
          <Fact name="Folder">
            <code className="text-xs">{program.dir}</code>
          </Fact>
        </Facts>
      )}
    </Panel>
  );
}
