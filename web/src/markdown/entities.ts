const known = new Map<string, string>();

/** Resolves references such as `&amp;`, which the lexer leaves to whoever parses its HTML. */
export function resolveEntities(text: string): string {
  return text.replace(/&[a-z][a-z\d]{1,31};/gi, (reference) => {
    const resolved = known.get(reference) ?? resolve(reference);
    known.set(reference, resolved);
    return resolved;
  });
}

// In an attribute, unlike in text, "&notes;" does not become "¬es;".
function resolve(reference: string): string {
  return new DOMParser().parseFromString(`<body title="${reference}">`, "text/html").body.title;
}
