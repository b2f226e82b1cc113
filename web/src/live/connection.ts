import { useSyncExternalStore } from "react";
import { apiUrl } from "../api/base";
import type { Notice } from "../api/types";
import { createStore } from "../lib/store";
import { type Message, NoticeStream, type Status } from "./stream";

const noticeListeners = new Set<(notice: Notice) => void>();
const status = createStore<Status>("connecting");

/** Calls the listener with each notice, until the returned function is called. */
export function onNotice(listener: (notice: Notice) => void): () => void {
  noticeListeners.add(listener);
  return () => noticeListeners.delete(listener);
}

/** Calls the listener when the stream ends, and each time that it fails to open again. */
export function onLost(listener: () => void): void {
  status.subscribe(() => {
    if (status.get() === "lost") listener();
  });
}

export function useConnectionStatus(): Status {
  return useSyncExternalStore(status.subscribe, status.get);
}

/** Receives notices, until the returned function is called. */
export function connect(): () => void {
  const stop = new AbortController();
  status.set("connecting");
  if (typeof SharedWorker === "undefined") connectAlone(stop.signal);
  else connectShared(stop.signal);
  return () => stop.abort();
}

function receive(message: Message): void {
  if ("notice" in message) {
    for (const listener of noticeListeners) listener(message.notice);
    return;
  }
  status.set(message.status);
  // What this tab read, or failed to read, before it was listening may be out of date.
  if (message.status === "live") receive({ notice: { topic: "reset" } });
}

function connectShared(signal: AbortSignal): void {
  const worker = new SharedWorker(new URL("./worker.ts", import.meta.url), {
    /* @vite-ignore */
    name: apiUrl("events"),
  });
  worker.addEventListener("error", () => connectAlone(signal), { signal });
  worker.port.onmessage = (event: MessageEvent<Message>) => receive(event.data);

  const leave = () => {
    worker.port.postMessage("goodbye");
    worker.port.close();
  };
  const pause = () => {
    leave();
    addEventListener("pageshow", () => connectShared(signal), { once: true, signal }); // Back can revive this page
  };
  addEventListener("pagehide", pause, { once: true, signal });
  signal.addEventListener("abort", leave);
}

// A tab with a stream of its own gives the connection back while it is hidden.
function connectAlone(signal: AbortSignal): void {
  const stream = new NoticeStream(apiUrl("events"), receive);
  const followVisibility = () => (document.hidden ? stream.close() : stream.open());
  document.addEventListener("visibilitychange", followVisibility, { signal });
  signal.addEventListener("abort", () => stream.close());
  followVisibility();
}
