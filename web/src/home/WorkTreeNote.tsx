import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { repositoryQuery } from "../api/queries";
import { Callout } from "../ui/Callout";
import { useCheckoutVerdict, useVerdict } from "../verified/verdict";

/** Says why the header and Home differ, where they do: one is about the work tree, and the other about HEAD. */
export function WorkTreeNote() {
  const { data: repository } = useQuery(repositoryQuery);
  const head = useVerdict({ rev: repository?.commit }).verdict;
  const workTree = useCheckoutVerdict(repository ?? {}).verdict;
  if (!head || !workTree || head.verified === workTree.verified) return null;

  const [finding, remedy] = workTree.verified
    ? [
        "is verified, and HEAD is not: the checks passed with its uncommitted changes.",
        "Commit all of them, new files too. The proof then holds for that commit, with no new run.",
      ]
    : [
        "is not verified, though HEAD is: it has uncommitted changes.",
        "Run `majordomus verify` in the served checkout to prove them.",
      ];
  return (
    <Callout severity="info" suggestion={remedy}>
      <Link href="/verified" className="link underline">
        The work tree
      </Link>{" "}
      {finding}
    </Callout>
  );
}
