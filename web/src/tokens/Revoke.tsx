import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { answer, api } from "../api/client";
import { tokensQuery } from "../api/queries";
import { freshToken } from "../session/freshToken";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { toneBox } from "../ui/tone";

/** A button that asks before it revokes. */
export function Revoke({ name }: { name: string }) {
  const own = useSession().name === name;
  const [asking, setAsking] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const client = useQueryClient();
  const revoke = useMutation({
    mutationFn: () => answer(api.DELETE("/tokens/{name}", { params: { path: { name } } })),
    onSuccess: () => {
      if (freshToken.get()?.name === name) freshToken.set(undefined);
      return client.invalidateQueries({ queryKey: tokensQuery.queryKey });
    },
  });

  function keep() {
    setAsking(false);
    revoke.reset();
    opener.current?.focus();
  }

  return (
    <>
      <Button ref={opener} aria-expanded={asking} onClick={() => (asking ? keep() : setAsking(true))}>
        Revoke<span className="sr-only"> {name}</span>
      </Button>
      {asking && (
        <div
          role="group"
          aria-label={`Revoke ${name}?`}
          onKeyDown={(event) => {
            if (event.key === "Escape") keep();
          }}
          className={`flex w-full flex-wrap items-center gap-2 rounded-lg border px-3 py-2 ${toneBox.bad}`}
        >
          <p className="grow basis-64 wrap-anywhere">
            Whatever uses {name} stops at once, and this cannot be undone.
            {own && <strong className="font-semibold"> You are signed in with it.</strong>}
          </p>
          <Button autoFocus onClick={keep}>
            Keep it
          </Button>
          <Button disabled={revoke.isPending} onClick={() => revoke.mutate()}>
            <span className="text-bad">Revoke it</span>
          </Button>
          {revoke.error && (
            <div className="w-full">
              <RequestError error={revoke.error} />
            </div>
          )}
        </div>
      )}
    </>
  );
}
