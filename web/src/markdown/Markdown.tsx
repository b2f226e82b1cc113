import { Image, Square, SquareCheck } from "lucide-react";
import type { MarkedToken, Token, Tokens } from "marked";
import { Fragment, type ReactNode, useMemo } from "react";
import { CodeBlock } from "../ui/Copy";
import { resolveEntities } from "./entities";
import { safeAddress } from "./links";
import { parse } from "./parse";

/** Markdown as elements. HTML in it stays text, and nothing in it is loaded. */
export default function Markdown({ text }: { text: string }) {
  const content = useMemo(() => {
    const tokens = parse(text);
    return tokens ? render(tokens, { depth: 0 }) : <p className="whitespace-pre-wrap">{text}</p>;
  }, [text]);
  return <div className="flex flex-col gap-2 wrap-anywhere">{content}</div>;
}

interface Context {
  depth: number;
  inLink?: boolean;
}

const maxDepth = 24;

// The page itself uses h1 and h2.
const headings = ["h3", "h4", "h5", "h6"] as const;

function render(tokens: Token[], context: Context): ReactNode {
  const below = { ...context, depth: context.depth + 1 };
  return tokens.map((token, index) => (
    // With no extension, the lexer makes no other tokens.
    <Fragment key={index}>
      {context.depth > maxDepth ? token.raw : element(token as MarkedToken, below)}
    </Fragment>
  ));
}

function element(token: MarkedToken, context: Context): ReactNode {
  switch (token.type) {
    case "heading": {
      const Heading = headings[token.depth - 1] ?? "h6";
      return (
        <Heading className={`font-semibold not-first:mt-2 ${token.depth === 1 ? "text-[0.9375rem]" : ""}`}>
          {render(token.tokens, context)}
        </Heading>
      );
    }
    case "paragraph":
      return <p>{render(token.tokens, context)}</p>;
    case "blockquote":
      return (
        <blockquote className="space-y-2 border-l-2 border-line-strong pl-3 text-muted">
          {render(token.tokens, context)}
        </blockquote>
      );
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)} className="list-decimal pl-6 marker:text-muted">
          {render(token.items, context)}
        </ol>
      ) : (
        <ul className="list-disc pl-5 marker:text-muted">{render(token.items, context)}</ul>
      );
    case "list_item":
      return (
        <li
          className={`${token.loose ? "space-y-2 not-first:mt-2" : ""} ${token.task ? "-ml-5 list-none" : ""}`}
        >
          {render(token.tokens, context)}
        </li>
      );
    case "checkbox": {
      const Box = token.checked ? SquareCheck : Square;
      return (
        <Box
          role="img"
          aria-label={token.checked ? "Done" : "To do"}
          className="mr-1.5 inline align-[-0.2em] text-muted"
        />
      );
    }
    case "table":
      return table(token, context);
    case "code":
      return <CodeBlock text={token.text} what="the code" />;
    case "codespan":
      return <code className="rounded-sm bg-raised px-1 py-px text-xs">{token.text}</code>;
    case "strong":
      return <strong className="font-semibold">{render(token.tokens, context)}</strong>;
    case "em":
      return <em>{render(token.tokens, context)}</em>;
    case "del":
      return <del>{render(token.tokens, context)}</del>;
    case "link":
    case "image":
      return link(token, context);
    case "html":
      return token.block ? <p className="whitespace-pre-wrap">{token.text.trimEnd()}</p> : token.text;
    case "text":
      if (token.tokens) return render(token.tokens, context);
      return token.escaped ? token.text : resolveEntities(token.text);
    case "escape":
      return token.text;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "space":
    case "def":
      return null;
  }
}

/** An image becomes a link, and is never loaded. An unsafe address is shown as text instead of linked. */
function link(token: Tokens.Link | Tokens.Image, context: Context): ReactNode {
  const literal = token.type === "link" && token.autolink;
  const target = literal ? token.href : resolveEntities(token.href);
  const href = safeAddress(target);
  const label = (
    <>
      {token.type === "image" && (
        <Image role="img" aria-label="Image" className="mr-1 inline align-[-0.2em]" />
      )}
      {literal ? token.text : token.text ? render(token.tokens, { ...context, inLink: true }) : target}
    </>
  );
  if (context.inLink) return label;
  if (!href)
    return literal || !token.text ? (
      label
    ) : (
      <>
        {label} ({target})
      </>
    );
  return (
    <a href={href} title={href} rel="noreferrer" className="link underline">
      {label}
    </a>
  );
}

function table({ header, rows }: Tokens.Table, context: Context): ReactNode {
  const cells = (Cell: "th" | "td", row: Tokens.TableCell[]) =>
    row.map(({ tokens, align }, index) => (
      <Cell key={index} style={{ textAlign: align ?? "left" }} className="border px-2 py-1">
        {render(tokens, context)}
      </Cell>
    ));
  return (
    <div tabIndex={0} className="overflow-x-auto wrap-normal">
      <table>
        <thead className="bg-canvas">
          <tr>{cells("th", header)}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{cells("td", row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
