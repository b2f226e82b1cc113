/**
 * Returns a function that asks for the task of a key to run. The first request runs it at once. All that
 * arrive during that run, or the pause after it, are answered by one more run, so none is lost.
 * A task reports its own failures.
 */
export function coalescer(pauseMs: number): (key: string, task: () => Promise<unknown>) => void {
  const askedAgain = new Map<string, boolean>();

  async function run(key: string, task: () => Promise<unknown>) {
    do {
      askedAgain.set(key, false);
      await Promise.allSettled([task()]);
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    } while (askedAgain.get(key));
    askedAgain.delete(key);
  }

  return (key, task) => {
    if (askedAgain.has(key)) askedAgain.set(key, true);
    else void run(key, task);
  };
}
