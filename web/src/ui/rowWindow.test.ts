import { expect, test } from "vitest";
import { rowHeight, rowWindow, scrollTopOf } from "./rowWindow";

test.each([1, 100, 1_000_000, 30_000_000])("each of %i rows can be scrolled into view", (count) => {
  const viewport = 400;
  for (const row of [0, Math.floor(count / 3), count - 1]) {
    const { height } = rowWindow(count, viewport, 0);
    const scrollTop = Math.min(Math.round(scrollTopOf(row, count, viewport)), Math.max(0, height - viewport));
    const { first, end, top } = rowWindow(count, viewport, scrollTop);
    const onScreen = top + (row - first) * rowHeight - scrollTop;

    expect(height).toBeLessThan(17_000_000);
    expect(end - first).toBeLessThan(100);
    expect(row).toBeGreaterThanOrEqual(first);
    expect(row).toBeLessThan(end);
    expect(onScreen).toBeGreaterThanOrEqual(0);
    expect(onScreen).toBeLessThanOrEqual(viewport - rowHeight);
  }
});
