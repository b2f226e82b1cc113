/** How a terminal would draw text. Colours are CSS values. */
export interface Style {
  readonly color?: string;
  readonly background?: string;
  readonly bold?: boolean;
  readonly dim?: boolean;
  readonly italic?: boolean;
  readonly underline?: boolean;
  readonly inverse?: boolean;
  readonly strike?: boolean;
}

export const plain: Style = {};

const switches: Record<number, Style> = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  4: { underline: true },
  7: { inverse: true },
  9: { strike: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  29: { strike: false },
  39: { color: undefined },
  49: { background: undefined },
};

/** The style after the escape sequence `ESC [ parameters m`. */
export function restyle(style: Style, parameters: string): Style {
  const queue = parameters.split(";");
  for (let next = queue.shift(); next !== undefined; next = queue.shift()) {
    const [first, ...subparameters] = next.split(":");
    const code = Number(first);
    if (code === 0) style = plain;
    else style = { ...style, ...change(code, subparameters, queue) };
  }
  return Object.values(style).some(Boolean) ? style : plain;
}

function change(code: number, subparameters: string[], queue: string[]): Style | undefined {
  if (code >= 30 && code <= 37) return { color: palette(code - 30) };
  if (code >= 90 && code <= 97) return { color: palette(code - 90 + 8) };
  if (code >= 40 && code <= 47) return { background: palette(code - 40) };
  if (code >= 100 && code <= 107) return { background: palette(code - 100 + 8) };
  if (code !== 38 && code !== 48 && code !== 58) return switches[code];

  // 5;index or 2;red;green;blue follows, after semicolons or colons.
  const [mode, ...values] =
    subparameters.length > 0 ? subparameters : queue.splice(0, queue[0] === "5" ? 2 : 4);
  const color = mode === "5" ? palette(Number(values[0] ?? 0)) : rgb(values.slice(-3).map(Number));
  if (code === 58) return undefined; // the colour of an underline
  return code === 38 ? { color } : { background: color };
}

function palette(index: number): string {
  if (index < 16) return `var(--ansi-${index})`;
  if (index >= 232) return rgb(Array<number>(3).fill(8 + (index - 232) * 10));
  const levels = [36, 6, 1].map((place) => Math.floor((index - 16) / place) % 6);
  return rgb(levels.map((level) => level && 55 + level * 40));
}

function rgb(channels: number[]): string {
  return `rgb(${channels.join(" ")})`;
}
