import { Link } from "wouter";
import type { DeliveryTarget } from "../api/deliveries";
import { Callout } from "../ui/Callout";
import { troubleOf } from "./looks";

/** A warning for other pages, shown while deliveries to some target fail. */
export function FailingDeliveries({ targets = [] }: { targets?: DeliveryTarget[] }) {
  const names = targets.filter(troubleOf).map(({ name }) => name);
  if (names.length === 0) return null;
  return (
    <Callout severity="warning">
      <Link href="/deliveries" className="link underline">
        Deliveries
      </Link>{" "}
      to {names.join(", ")} do not arrive.
    </Callout>
  );
}
