// A command picks its colours for a terminal's background. This adjusts them to be readable in both of our themes.

type Channels = number[];

/** WCAG's least contrast for small text. */
const enough = 4.5;
// A selected row in each theme, which is where text stands out least.
const onLight = [233, 234, 249];
const onDark = [38, 40, 54];

/** The nearest shade of a colour that can be read in each theme. The sixteen named ones already can. */
export function readable(color: string): string {
  const channels = channelsOf(color);
  return channels ? `light-dark(${shadeOn(onLight, channels)}, ${shadeOn(onDark, channels)})` : color;
}

/** The colour of text on a fill. */
export function readableOn(fill: string, color = ""): string {
  const background = channelsOf(fill);
  // The fill is one of the sixteen named colours. They all contrast with the page's surface, so use that for the text.
  if (!background) return "var(--color-surface)";
  const blackOrWhite = Array<number>(3).fill(farthestFrom(background));
  return shadeOn(background, channelsOf(color) ?? blackOrWhite);
}

function shadeOn(background: Channels, color: Channels): string {
  const end = farthestFrom(background);
  let shade = color;
  for (let percent = 5; percent <= 100 && contrast(shade, background) < enough; percent += 5) {
    shade = color.map((channel) => Math.round(channel + ((end - channel) * percent) / 100));
  }
  return `rgb(${shade.join(" ")})`;
}

/** The level of each channel of black or of white, whichever stands out more. */
function farthestFrom(background: Channels): number {
  return contrast([0, 0, 0], background) > contrast([255, 255, 255], background) ? 0 : 255;
}

function contrast(one: Channels, other: Channels): number {
  const [a, b] = [luminance(one) + 0.05, luminance(other) + 0.05];
  return Math.max(a, b) / Math.min(a, b);
}

function luminance(color: Channels): number {
  const [red = 0, green = 0, blue = 0] = color
    .map((channel) => channel / 255)
    .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function channelsOf(color: string): Channels | undefined {
  const digits = /^rgb\((\d+) (\d+) (\d+)\)$/.exec(color)?.slice(1);
  return digits?.map((channel) => Math.min(255, Number(channel)));
}
