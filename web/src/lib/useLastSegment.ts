import { usePathname } from "wouter/use-browser-location";

/** The id that ends the address. The router's own is half decoded, which loses a `/`, a `#` or a `%`. */
export function useLastSegment(): string {
  const segment = usePathname().split("/").findLast(Boolean) ?? "";
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment; // typed by hand, with a bare %
  }
}
