import { Lock } from "lucide-react";

/** Stands beside a disabled control, and says why it is disabled. */
export function Refusal({ reason }: { reason?: string }) {
  if (!reason) return null;
  return (
    <span className="inline-flex gap-1.5 text-left text-muted">
      <Lock aria-hidden className="mt-0.75" />
      {reason}
    </span>
  );
}
