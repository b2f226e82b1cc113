import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import { tokensQuery } from "../api/queries";
import type { Role } from "../api/types";
import { freshToken } from "../session/freshToken";
import { roleNames, roles } from "../session/roles";
import { handOver, useSession } from "../session/session";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";
import { LineField, textIn } from "../ui/TextField";
import { ExpiryField, expiryIn } from "./Expiry";

export function TokenForm() {
  const { open } = useSession();
  const client = useQueryClient();
  const [resets, setResets] = useState(0);
  const create = useMutation({
    mutationFn: (form: FormData) =>
      handOver(async () => {
        const body = {
          name: textIn(form, "name") ?? "",
          role: form.get("role") as Role,
          expires: expiryIn(form),
        };
        const made = await answer(api.POST("/tokens", { body }));
        freshToken.set({ ...made, first: open });
        return open && made.role === "admin" ? made.token : undefined;
      }),
    onSuccess: () => client.invalidateQueries({ queryKey: tokensQuery.queryKey }),
  });

  return (
    <Panel title="Create a token">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          if (!create.isPending) create.mutate(new FormData(form), { onSuccess: () => form.reset() });
        }}
        onReset={() => setResets(resets + 1)}
        className="flex flex-col gap-3"
      >
        <LineField name="name" label="Name" hint="the actor of whatever is done with it" required />
        <fieldset className="flex flex-col gap-1.5">
          <legend className="pb-1 font-medium">Role</legend>
          {roleNames.map((role) => (
            <label key={role} className="grid grid-cols-[auto_1fr] items-center gap-x-2">
              <input
                type="radio"
                name="role"
                value={role}
                defaultChecked={role === (open ? "admin" : "viewer")}
                className="size-4 accent-accent-solid"
              />
              <span>{role}</span>
              <span className="col-start-2 text-xs text-muted">{roles[role]}</span>
            </label>
          ))}
        </fieldset>
        <ExpiryField key={resets} />
        <RequestError error={create.error} />
        <div>
          <Button type="submit" variant="primary" disabled={create.isPending}>
            <Plus aria-hidden />
            Create
          </Button>
        </div>
      </form>
    </Panel>
  );
}
