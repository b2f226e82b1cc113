import { useEffect, useEffectEvent, useRef } from "react";

/** Acts on a bare key, unless the user is typing in a field. */
export function useHotkey(key: string, action: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (event.key !== key || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.defaultPrevented) return; // another handler has taken the key
    event.preventDefault();
    action();
  });

  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/** The props of a page's search field, which the slash key selects. */
export function useSearchKey() {
  const ref = useRef<HTMLInputElement>(null);
  useHotkey("/", () => ref.current?.select());
  return { ref, "aria-keyshortcuts": "/" };
}
