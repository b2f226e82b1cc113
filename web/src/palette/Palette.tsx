import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { useLocation } from "wouter";
import { faultOf } from "../api/client";
import { formatCount } from "../lib/format";
import { type Place, search } from "./search";
import { usePlaces } from "./usePlaces";

/** A modal combobox of places to go. The browser's dialog holds the focus, and gives it back. */
export function Palette({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const dialog = useRef<HTMLDialogElement>(null);
  const list = useId();
  const [typed, setTyped] = useState("");
  // The chosen place's href. An index would point elsewhere as more places load.
  const [chosen, setChosen] = useState<string>();
  const { groups, loading, error } = usePlaces(typed);
  const found = search(groups, typed);
  const places = found.flatMap(({ places }) => places);
  const active = places.find(({ href }) => href === chosen) ?? places[0];
  const idOf = ({ href }: Place) => `${list}${href}`;
  const activeId = active && idOf(active);

  useLayoutEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  // Calls onClose at once. The dialog's close event comes later, and would close a palette that was just reopened.
  function close() {
    dialog.current?.close();
    onClose();
  }

  function go({ href }: Place) {
    close();
    navigate(href);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!active || event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setChosen(places.at((places.indexOf(active) + step) % places.length)?.href);
    else if (event.key === "Enter") go(active);
    else return;
    event.preventDefault();
  }

  return (
    <dialog
      ref={dialog}
      aria-label="Go to"
      onCancel={close}
      onClick={(event) => event.target === event.currentTarget && close()}
      className="mx-auto mt-[10dvh] w-160 max-w-[calc(100%-2rem)] rounded-lg border border-line-strong bg-surface text-ink shadow-2xl backdrop:bg-scrim"
    >
      <div className="flex items-center gap-2.5 border-b px-4 text-muted">
        <Search aria-hidden />
        <input
          role="combobox"
          aria-label="Go to"
          aria-autocomplete="list"
          aria-expanded={places.length > 0}
          aria-controls={list}
          aria-activedescendant={activeId}
          placeholder="Page, command, issue, id, commit or path"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value);
            setChosen(undefined);
          }}
          onKeyDown={onKeyDown}
          className="h-12 min-w-0 flex-1 text-base text-ink outline-none placeholder:text-muted"
        />
      </div>
      <div
        id={list}
        role="listbox"
        aria-label="Places"
        hidden={places.length === 0}
        onMouseDown={(event) => event.preventDefault()} // the focus stays in the field
        className="max-h-[min(36rem,60dvh)] scroll-pt-9 scroll-pb-1.5 overflow-y-auto border-b p-1.5"
      >
        {found.map(({ name, places }) => (
          <div key={name} role="group" aria-label={name}>
            <div aria-hidden className="px-2.5 text-xs/7 text-muted">
              {name}
            </div>
            {places.map((place) => (
              <div
                key={place.href}
                id={idOf(place)}
                role="option"
                aria-selected={place === active}
                onPointerMove={() => setChosen(place.href)}
                onClick={() => go(place)}
                className="flex h-8 cursor-pointer items-center gap-2 rounded-md px-2.5 aria-selected:bg-raised aria-selected:text-accent"
              >
                <PlaceRow place={place} />
              </div>
            ))}
          </div>
        ))}
      </div>
      <div className="flex gap-4 px-4 py-2 text-xs/5 text-muted">
        <p role="status" className="mr-auto">
          {loading
            ? "Loading…"
            : places.length > 0
              ? formatCount(places.length, "place")
              : "Nothing matches."}
          {error ? ` Some may be missing: ${faultOf(error).message}` : ""}
        </p>
        <p className="shrink-0 max-sm:hidden">↑ ↓ to choose, Enter to go, Esc to close</p>
      </div>
    </dialog>
  );
}

function PlaceRow({ place: { title, code, note } }: { place: Place }) {
  return (
    <>
      <span className="truncate font-medium">{title}</span>
      {code && code !== title && <code className="flex-1 truncate text-xs text-muted">{code}</code>}
      {note && <span className="ml-auto flex shrink-0 items-center gap-3 text-xs text-muted">{note}</span>}
    </>
  );
}
