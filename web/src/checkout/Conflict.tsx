import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { Link } from "wouter";
import { answer, api } from "../api/client";
import { repositoryQuery } from "../api/queries";
import type { components } from "../api/schema";
import { executionLink } from "../lib/links";
import { useWrite } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";

type File = components["schemas"]["ConflictingFile"];
type Side = components["schemas"]["ConflictSide"];
type Sides = Record<string, Side>;

const sides: Side[] = ["server", "upstream"];

const kinds: Record<string, string> = {
  both_edited: "Both edited it",
  both_added: "Both added it",
  deleted_upstream: "The upstream deleted it",
  deleted_on_server: "The server deleted it",
};

/** Shows while records conflict, and after they are settled here. */
export function Conflict() {
  const { data, error } = useQuery({
    queryKey: [...repositoryQuery.queryKey, "conflicts"],
    queryFn: ({ signal }) => answer(api.GET("/repository/conflicts", { signal })),
  });
  const settle = useWrite(
    (body: { conflict: string; paths: Sides }) => api.POST("/repository/settle", { body }),
    { changes: [repositoryQuery.queryKey] },
  );
  const conflict = data?.id;
  if (conflict) {
    return (
      <Panel title="Records in conflict">
        <p className="text-muted">
          Choose the file to keep of each. The other stays on the record, and so does every record that is not
          listed here.
        </p>
        {/* The key resets the choices when the conflict changes. */}
        <Choices
          key={conflict}
          files={data.files}
          pending={settle.isPending}
          onSettle={(paths) => settle.mutate({ conflict, paths })}
        />
        <RequestError error={settle.error} />
      </Panel>
    );
  }
  if (!settle.data) return <RequestError error={error} />;
  return (
    <p role="status">
      The conflict is settled.{" "}
      <Link href={executionLink(settle.data.id)} className="link underline">
        See what was dropped
      </Link>
    </p>
  );
}

interface ChoicesProps {
  files: File[];
  pending: boolean;
  onSettle: (sides: Sides) => void;
}

function Choices({ files, pending, onSettle }: ChoicesProps) {
  const [chosen, setChosen] = useState<Sides>({});
  const refusal = useRefusal("operator", "Settling");
  const undecided = files.filter(({ path }) => !chosen[path]).length;
  const chooseAll = (side: Side) => setChosen(Object.fromEntries(files.map(({ path }) => [path, side])));
  return (
    <>
      {files.length > 1 && (
        <div className="flex flex-wrap gap-2">
          {sides.map((side) => (
            <Button key={side} onClick={() => chooseAll(side)}>
              All of the {side}’s
            </Button>
          ))}
        </div>
      )}
      {files.map((file) => (
        <FileChoice
          key={file.path}
          file={file}
          chosen={chosen[file.path]}
          onChoose={(side) => setChosen({ ...chosen, [file.path]: side })}
        />
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <Button
          once
          variant="primary"
          disabled={pending || undecided > 0 || refusal !== undefined}
          onClick={() => onSettle(chosen)}
        >
          Settle and sync
        </Button>
        {undecided > 0 && <span className="text-muted">{undecided} left to choose</span>}
        <Refusal reason={refusal} />
      </div>
    </>
  );
}

interface FileChoiceProps {
  file: File;
  chosen?: Side;
  onChoose: (side: Side) => void;
}

function FileChoice({ file, chosen, onChoose }: FileChoiceProps) {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 wrap-anywhere">
        <code className="mr-2 text-xs font-semibold">{file.path}</code>{" "}
        <span className="text-muted">{kinds[file.kind]}</span>
      </legend>
      <div className="grid grid-cols-1 gap-2 md:grid-cols-2">
        {sides.map((side) => (
          <div key={side} className="min-w-0 overflow-clip rounded-md border has-checked:border-accent">
            <label className="flex min-h-8 items-center gap-2 border-b bg-canvas px-2 font-medium">
              <input type="radio" name={name} checked={chosen === side} onChange={() => onChoose(side)} />
              Keep the {side}’s
            </label>
            <SideText text={file[side]} other={side === "server" ? file.upstream : file.server} />
          </div>
        ))}
      </div>
    </fieldset>
  );
}

/** One side's file, with the lines marked that the other side lacks. */
function SideText({ text, other }: { text?: string; other?: string }) {
  if (text === undefined) return <p className="p-2 text-muted">Deleted</p>;
  const shared = new Set((other ?? text).split("\n"));
  return (
    <pre className="py-1.5 text-xs/5 wrap-anywhere whitespace-pre-wrap">
      {text
        .trimEnd()
        .split("\n")
        .map((line, index) =>
          shared.has(line) ? (
            <span key={index} className="block min-h-5 px-2">
              {line}
            </span>
          ) : (
            <mark key={index} className="block min-h-5 bg-warn/15 px-2 font-semibold text-ink">
              {line}
            </mark>
          ),
        )}
    </pre>
  );
}
