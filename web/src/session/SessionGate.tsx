import { Fragment, type ReactNode } from "react";
import { Loading } from "../ui/Layout";
import { identityOf, useStanding } from "./session";
import { SignInPage } from "./SignInPage";

/** Shows the sign-in form in place of its children, so the address stays what it was. */
export function SessionGate({ children }: { children: ReactNode }) {
  const standing = useStanding();
  if (!standing) return <Loading />;
  if (!standing.session) return <SignInPage reason={standing.fault} />;
  return <Fragment key={identityOf(standing.session)}>{children}</Fragment>;
}
