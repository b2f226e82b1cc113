import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { noteQuery } from "../api/queries";
import type { Note } from "../api/types";
import { Badge } from "../ui/Badge";
import { RequestError } from "../ui/Callout";
import { CopyButton } from "../ui/Copy";
import { CommitLink } from "../ui/Git";
import { Loading, Panel } from "../ui/Layout";
import { Byline } from "./Byline";

const Markdown = lazy(() => import("../markdown/Markdown"));

const kinds: Record<Note["kind"], string> = {
  checkpoint: "Checkpoint",
  handover: "Handover",
  closing: "Finish note",
};

/** Newest first. The newest that has a body is open, and each other is fetched when it is opened. */
export function Notes({ notes }: { notes: Note[] }) {
  const newest = notes.findLast(({ missing }) => !missing);
  return (
    <Panel title="Notes" flush>
      {notes.length === 0 ? (
        <p className="p-3 text-muted">No checkpoint or handover has left a note.</p>
      ) : (
        <ul className="divide-y">
          {notes
            .map((note, index) => <Item key={index} note={note} openAtFirst={note === newest} />)
            .reverse()}
        </ul>
      )}
    </Panel>
  );
}

function Item({ note, openAtFirst }: { note: Note; openAtFirst: boolean }) {
  const { name = "", kind, closed, missing, commit } = note;
  const [open, setOpen] = useState(openAtFirst);
  return (
    <li>
      <div className="relative flex flex-wrap items-center gap-x-3 px-3 py-1.5 hover:bg-canvas">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-h-6 items-center gap-2 font-medium after:absolute after:inset-0"
        >
          <ChevronRight aria-hidden className={`text-muted ${open ? "rotate-90" : ""}`} />
          {kinds[kind]}
        </button>
        <Byline did="Written" origin={note} />
        {closed && <Badge>closed the task</Badge>}
        {missing && <Badge>not imported</Badge>}
        <span className="ml-auto flex max-sm:hidden">{commit && <CommitLink commit={commit} />}</span>
      </div>
      {open && (
        <div className="flex flex-col gap-2 px-3 pt-1 pb-2 sm:pl-8.5">
          {missing ? (
            <p className="text-muted">
              Its line was imported, and its file was not.{" "}
              <code className="text-xs text-ink">majordomus ledger import</code> brings the notes that lie
              beside a ledger.
            </p>
          ) : (
            <Body name={name} />
          )}
          <div>
            <CopyButton text={name} what="the note’s name">
              {name}
            </CopyButton>
          </div>
        </div>
      )}
    </li>
  );
}

function Body({ name }: { name: string }) {
  const { data, error } = useQuery(noteQuery(name));
  if (!data) return error ? <RequestError error={error} /> : <Loading />;
  return (
    <Suspense fallback={<Loading />}>
      <Markdown text={data.body} />
    </Suspense>
  );
}
