const protocols = ["http:", "https:", "mailto:"];

/** The address that a link may lead to. A relative one has none, since it would mean a page of this server. */
export function safeAddress(href: string): string | undefined {
  if (!URL.canParse(href)) return undefined;
  const url = new URL(href);
  return protocols.includes(url.protocol) ? url.href : undefined;
}

/** Like safeAddress, but only for http and https. */
export function webAddress(href: string): string | undefined {
  const address = safeAddress(href);
  return address?.startsWith("http") ? address : undefined;
}
