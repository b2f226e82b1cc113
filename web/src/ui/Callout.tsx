import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { faultOf } from "../api/client";
import type { Diagnostic, Fault } from "../api/types";
import { Prose } from "./Prose";
import { toneBox, toneText } from "./tone";

const severities = {
  info: { icon: Info, tone: "neutral" },
  warning: { icon: TriangleAlert, tone: "warn" },
  error: { icon: CircleAlert, tone: "bad" },
} as const;

interface Props {
  severity: keyof typeof severities;
  code?: string;
  suggestion?: string;
  children: ReactNode;
}

export function Callout({ severity, code, suggestion, children }: Props) {
  const { icon: Icon, tone } = severities[severity];
  return (
    <div
      role={severity === "error" ? "alert" : "note"}
      className={`flex gap-2.5 rounded-lg border px-3 py-2.5 ${toneBox[tone]}`}
    >
      <Icon role="img" aria-label={severity} className={`mt-0.75 ${toneText[tone]}`} />
      <div className="min-w-0 flex-1 wrap-anywhere whitespace-pre-wrap">
        {code && <code className="float-right ml-3 text-xs/5 text-muted">{code}</code>}
        <p>{children}</p>
        {suggestion && (
          <p className="text-muted">
            <Prose text={suggestion} />
          </p>
        )}
      </div>
    </div>
  );
}

export function FaultCallout({ fault }: { fault: Fault }) {
  return (
    <Callout severity="error" code={fault.code} suggestion={fault.suggestion}>
      {fault.message}
    </Callout>
  );
}

/** What went wrong with a request, if anything did. */
export function RequestError({ error }: { error: unknown }) {
  return error ? <FaultCallout fault={faultOf(error)} /> : null;
}

export function Diagnostics({ diagnostics }: { diagnostics: Diagnostic[] }) {
  return diagnostics.map(({ summary, ...diagnostic }, index) => (
    <Callout key={index} {...diagnostic}>
      {summary}
    </Callout>
  ));
}
