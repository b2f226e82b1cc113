// One stream for every tab: over HTTP/1.1 a browser has only six connections to a host.
import { type Message, NoticeStream, type Status } from "./stream";

// A SharedWorker's scope. Its name is the stream's address.
declare const self: { name: string; onconnect: (event: MessageEvent) => void };

const tabs = new Set<MessagePort>();
let status: Status | undefined; // none while the stream is closed

const stream = new NoticeStream(self.name, (message) => {
  if ("status" in message) status = message.status;
  for (const tab of tabs) tab.postMessage(message);
});

self.onconnect = ({ ports: [tab] }) => {
  if (!tab) return;
  tabs.add(tab);
  // A tab's only message says that it leaves. The stream closes with the last, so that signed-out tabs cause no retries.
  tab.onmessage = () => {
    tabs.delete(tab);
    if (tabs.size > 0) return;
    stream.close();
    status = undefined;
  };
  // This tab may have signed in since the stream was lost.
  if (!status || status === "lost") {
    status = "connecting";
    stream.open();
  }
  tab.postMessage({ status } satisfies Message);
};
