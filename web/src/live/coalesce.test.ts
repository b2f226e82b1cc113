import { expect, onTestFinished, test, vi } from "vitest";
import { coalescer } from "./coalesce";

test("a burst runs a task at once and once more, even when it fails", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const schedule = coalescer(100);
  const task = vi.fn(() => Promise.reject(new Error("offline")));
  const other = vi.fn(() => Promise.resolve());

  for (let notice = 0; notice < 1000; notice++) schedule("key", task);
  schedule("other", other);
  expect(task).toHaveBeenCalledTimes(1);

  await vi.runAllTimersAsync();
  expect(task).toHaveBeenCalledTimes(2);
  expect(other).toHaveBeenCalledTimes(1);
});
