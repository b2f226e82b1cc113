import { expect, type Locator } from "@playwright/test";

const frames = 300;

/** Scrolls by a step in each frame, turning at the ends, and returns the times between frames, shortest first. */
function frameTimes(scroller: Locator, step: number | "whole"): Promise<number[]> {
  return scroller.evaluate(
    async (element, { step, frames }) => {
      const wide = element.scrollWidth - element.clientWidth > element.scrollHeight - element.clientHeight;
      const axis = wide ? "scrollLeft" : "scrollTop";
      let by = step === "whole" ? (wide ? element.scrollWidth : element.scrollHeight) / frames : step;
      element[axis] = 0;
      const times = [];
      for (let last = await new Promise(requestAnimationFrame); times.length < frames;) {
        const before = element[axis];
        element[axis] += by;
        if (element[axis] === before) element[axis] += by *= -1;
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
      }
      return times.sort((a, b) => a - b);
    },
    { step, frames },
  );
}

/** Prints its frame times under a fast wheel and under a drag of the bar. The wheel must hold 60 frames a second. */
export async function measureScrolling(name: string, scroller: Locator): Promise<void> {
  await scroller.scrollIntoViewIfNeeded();
  for (const step of [100, "whole"] as const) {
    const times = await frameTimes(scroller, step);
    const [median, p95, worst] = [0.5, 0.95, 1].map((share) => times[Math.ceil(share * frames) - 1] ?? NaN);
    const how = step === "whole" ? `end to end in ${frames} frames` : `${step} px a frame`;
    console.log(
      `${name}, ${how}: median ${median?.toFixed(1)} ms, p95 ${p95?.toFixed(1)} ms, worst ${worst?.toFixed(1)} ms`,
    );
    if (step !== "whole") expect.soft(median, name).toBeLessThan(18);
  }
}
