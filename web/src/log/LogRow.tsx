import { Milestone } from "lucide-react";
import type { CSSProperties } from "react";
import { AnchorLink } from "./anchor";
import { readable, readableOn } from "./contrast";
import type { Row } from "./rows";
import { spansOf } from "./search";
import type { Style } from "./style";

interface Props {
  row: Row;
  /** How many digits the gutter holds. */
  digits: number;
  selected: boolean;
  pattern?: RegExp;
}

export function LogRow({ row, digits, selected, pattern }: Props) {
  const step = row.kind === "step";
  const background = selected ? "bg-accent/12" : step ? "bg-raised" : "hover:bg-canvas";
  return (
    <div data-kind={row.kind} aria-current={selected || undefined} className={`flex h-[20px] ${background}`}>
      <span
        title={row.kind === "stderr" ? "Written to stderr" : undefined}
        style={{ width: `${digits + 3}ch` }}
        className={`flex shrink-0 items-center justify-end border-r-2 pr-[1ch] text-muted select-none ${row.kind === "stderr" ? "border-warn/60" : "border-transparent"}`}
      >
        {step && <Milestone role="img" aria-label="Step" />}
        {!step && !row.continued && (
          <AnchorLink anchor={`L${row.line}`} tabIndex={-1} className="hover:text-accent hover:underline">
            {row.line}
          </AnchorLink>
        )}
      </span>
      <span className={`pr-4 pl-2 whitespace-pre [tab-size:8] ${step ? "font-sans font-semibold" : ""}`}>
        {spansOf(row, pattern).map(({ text, style, matched }, index) =>
          matched ? (
            <mark
              key={index}
              ref={selected ? scrollSidewaysTo : undefined}
              className="rounded-xs bg-warn/30 text-ink"
            >
              {text}
            </mark>
          ) : (
            <span key={index} style={css(style)}>
              {text}
            </span>
          ),
        )}
      </span>
    </div>
  );
}

function scrollSidewaysTo(mark: HTMLElement | null): void {
  const scroller = mark?.closest("[role=group]");
  if (!mark || !scroller) return;
  const fits = mark.offsetLeft + mark.offsetWidth <= scroller.clientWidth;
  scroller.scrollLeft = fits ? 0 : mark.offsetLeft - scroller.clientWidth / 2;
}

function css(style: Style): CSSProperties {
  const color = style.color ?? (style.dim ? "var(--color-muted)" : undefined);
  const fill = style.inverse ? (color ?? "var(--color-ink)") : style.background;
  const textOnFill = style.inverse ? style.background : color;
  return {
    color: fill ? readableOn(fill, textOnFill) : color && readable(color),
    background: fill,
    fontWeight: style.bold ? 700 : undefined,
    fontStyle: style.italic ? "italic" : undefined,
    textDecoration: [style.underline && "underline", style.strike && "line-through"]
      .filter(Boolean)
      .join(" "),
  };
}
