import { useId, useState } from "react";
import { LineField, textIn } from "../ui/TextField";

const choices = {
  never: "Never",
  "1d": "In a day",
  "7d": "In 7 days",
  "30d": "In 30 days",
  "90d": "In 90 days",
  "365d": "In a year",
  date: "On a date…",
};

export function ExpiryField() {
  const id = useId();
  const [choice, setChoice] = useState("never");
  return (
    <>
      <div className="flex flex-col gap-1">
        <label htmlFor={id} className="font-medium">
          Expires
        </label>
        <select
          id={id}
          name="expires"
          value={choice}
          onChange={({ target }) => setChoice(target.value)}
          className="control"
        >
          {Object.entries(choices).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      </div>
      {choice === "date" && (
        <LineField
          name="last_day"
          type="date"
          max="9998-12-31"
          label="Last day"
          hint="to its end, in your time zone"
          required
        />
      )}
    </>
  );
}

/** The chosen expiry as the API takes it. The server would read a bare date as UTC. */
export function expiryIn(form: FormData): string | undefined {
  const lastDay = textIn(form, "last_day");
  return lastDay ? new Date(`${lastDay}T23:59:59`).toISOString() : textIn(form, "expires");
}
