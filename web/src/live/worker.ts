// One stream for every tab: over HTTP/1.1 a browser has only six connections to a host.
import { type Message, NoticeStream } from "./stream";

// A SharedWorker's scope. Its name is the stream's address.
declare const self: { name: string; onconnect: (event: MessageEvent) => void };

const tabs = new Set<MessagePort>();
let status: Message = { status: "connecting" };

new NoticeStream(self.name, (message) => {
  if ("status" in message) status = message;
  for (const tab of tabs) tab.postMessage(message);
}).open();

self.onconnect = ({ ports: [tab] }) => {
  if (!tab) return;
  tabs.add(tab);
  tab.onmessage = () => tabs.delete(tab); // all that a tab ever says is goodbye
  tab.postMessage(status);
};
