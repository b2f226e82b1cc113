import { useSyncExternalStore } from "react";
import { apiUrl } from "../api/base";
import type { Notice } from "../api/types";
import { type Message, NoticeStream, type Status } from "./stream";

const noticeListeners = new Set<(notice: Notice) => void>();
const statusListeners = new Set<() => void>();
let status: Status = "connecting";

/** Calls the listener with each notice, until the returned function is called. */
export function onNotice(listener: (notice: Notice) => void): () => void {
  noticeListeners.add(listener);
  return () => noticeListeners.delete(listener);
}

function onStatus(listener: () => void): () => void {
  statusListeners.add(listener);
  return () => statusListeners.delete(listener);
}

export function useConnectionStatus(): Status {
  return useSyncExternalStore(onStatus, () => status);
}

/** Starts to receive notices, for as long as the page lives. */
export function connect(): void {
  if (typeof SharedWorker === "undefined") connectAlone();
  else connectShared();
}

function receive(message: Message): void {
  if ("notice" in message) {
    for (const listener of noticeListeners) listener(message.notice);
    return;
  }
  status = message.status;
  for (const listener of statusListeners) listener();
  // What this tab read, or failed to read, before it was listening may be out of date.
  if (status === "live") receive({ notice: { topic: "reset" } });
}

function connectShared(): void {
  const worker = new SharedWorker(new URL("./worker.ts", import.meta.url), {
    /* @vite-ignore */
    name: apiUrl("events"),
  });
  worker.onerror = connectAlone;
  worker.port.onmessage = (event: MessageEvent<Message>) => receive(event.data);

  const leave = () => {
    worker.port.postMessage("goodbye");
    addEventListener("pageshow", connectShared, { once: true }); // Back can revive this page
  };
  addEventListener("pagehide", leave, { once: true });
}

// A tab with a stream of its own gives the connection back while it is hidden.
function connectAlone(): void {
  const stream = new NoticeStream(apiUrl("events"), receive);
  const followVisibility = () => (document.hidden ? stream.close() : stream.open());
  document.addEventListener("visibilitychange", followVisibility);
  followVisibility();
}
