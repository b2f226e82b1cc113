import { Lexer, type Token } from "marked";

const frontMatter = /^---\r?\n((?:[\w-]+:.*\r?\n)(?:.+\r?\n)*?)---(?:\r?\n|$)/;

/** The tokens of a text, or nothing if it nests too deeply to be read. Front matter becomes a block of code. */
export function parse(text: string): Token[] | undefined {
  const [raw = "", fields] = frontMatter.exec(text) ?? [];
  try {
    const tokens = Lexer.lex(text.slice(raw.length));
    return fields ? [{ type: "code", raw, text: fields.trimEnd() }, ...tokens] : tokens;
  } catch {
    return undefined;
  }
}
