import type { Notice } from "../api/types";

export type Status = "connecting" | "live" | "lost";
export type Message = { status: Status } | { notice: Notice };

const retryMs = 2000;

/** The server's stream of notices. It reconnects by itself, and resumes where it stopped. */
export class NoticeStream {
  private source?: EventSource;
  private retry?: ReturnType<typeof setTimeout>;
  private cursor = "";

  constructor(
    private readonly url: string,
    private readonly send: (message: Message) => void,
  ) {}

  open(): void {
    this.close();
    const query = this.cursor && `?cursor=${encodeURIComponent(this.cursor)}`;
    this.source = new EventSource(this.url + query);
    this.source.onopen = () => this.send({ status: "live" });
    this.source.onmessage = (event: MessageEvent<string>) => {
      this.cursor = event.lastEventId;
      this.send({ notice: JSON.parse(event.data) as Notice });
    };
    // EventSource's own retry gives up for good at a proxy's 502.
    this.source.onerror = () => {
      this.close();
      this.send({ status: "lost" });
      this.retry = setTimeout(() => this.open(), retryMs);
    };
  }

  close(): void {
    clearTimeout(this.retry);
    this.source?.close();
  }
}
