import { Search } from "lucide-react";
import { useEffect, useState } from "react";
import { Palette } from "./Palette";

const shortcut = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘K" : "Ctrl K";

/** Opens the palette, as Ctrl-K and Cmd-K do from anywhere. */
export function PaletteButton() {
  const [open, setOpen] = useState(false);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "k") return;
      if (event.shiftKey || event.altKey) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        className="flex h-8 shrink-0 items-center gap-2 rounded-md border bg-canvas px-2.25 text-muted hover:text-ink"
      >
        <Search aria-hidden />
        Go to…
        <kbd aria-hidden className="ml-auto font-sans text-xs max-md:hidden">
          {shortcut}
        </kbd>
      </button>
      {open && <Palette onClose={() => setOpen(false)} />}
    </>
  );
}
