import { useConnectionStatus } from "../live/connection";
import { Callout } from "../ui/Callout";

const looks = {
  connecting: { word: "Connecting", dot: "bg-muted" },
  live: { word: "Live", dot: "bg-good" },
  lost: { word: "Offline", dot: "bg-bad" },
};

export function ConnectionStatus() {
  const status = useConnectionStatus();
  return (
    <div role="status" aria-label="Connection" className="ml-auto flex shrink-0 items-center gap-1.5">
      <span className={`size-1.5 rounded-full ${looks[status].dot}`} />
      <span className="text-xs text-muted">{looks[status].word}</span>
      {status === "lost" && (
        <div className="fixed right-4 bottom-4 ml-4 rounded-lg bg-surface shadow-lg">
          <Callout severity="warning" suggestion="This page may be out of date. Reconnecting…">
            The connection to the server is lost.
          </Callout>
        </div>
      )}
    </div>
  );
}
