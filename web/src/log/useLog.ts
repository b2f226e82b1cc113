import { useEffect, useState } from "react";
import { answer, api } from "../api/client";
import type { ExecutionEvent } from "../api/types";
import { coalescer } from "../live/coalesce";
import { onNotice } from "../live/connection";
import { Log } from "./log";

interface Feed {
  /** Mutated in place. Each change makes a new Feed, so that React draws again. */
  log: Log;
  /** Earlier output is still being read. */
  loading: boolean;
  error?: unknown;
}

const retryMs = 3000;

/** An execution's log: read from its start, then kept up with each notice. */
export function useLog(id: string): Feed {
  const [feed, setFeed] = useState<Feed>(() => ({ log: new Log(), loading: true }));

  useEffect(() => {
    const log = new Log();
    const stop = new AbortController();
    const { signal } = stop;
    const schedule = coalescer(80);
    let sequence = 0;

    async function readNewEvents() {
      try {
        for (let more = true; more;) {
          const params = { path: { id }, query: { cursor: String(sequence), limit: 1000 } };
          const page = await answer(api.GET("/executions/{id}/events", { params, signal }));
          for (const event of page.items) apply(log, event);
          sequence = page.items.at(-1)?.sequence ?? sequence;
          more = page.next_cursor !== undefined;
          setFeed({ log, loading: more });
        }
      } catch (error) {
        if (signal.aborted) return;
        setFeed({ log, loading: false, error });
        setTimeout(catchUp, retryMs);
      }
    }
    const catchUp = () => schedule(id, readNewEvents);

    const unsubscribe = onNotice(({ topic, execution_id }) => {
      if (topic === "reset" || execution_id === id) catchUp();
    });
    catchUp();
    return () => {
      unsubscribe();
      stop.abort();
    };
  }, [id]);

  return feed;
}

function apply(log: Log, { type, data }: ExecutionEvent): void {
  if (type === "execution.log") log.write(data.stream ?? "stdout", data.text ?? "");
  if (type === "execution.step.started" && data.step) log.beginStep(data.step.name);
}
