import { useQuery } from "@tanstack/react-query";
import { repositoryQuery } from "../api/queries";
import { SyncBadge } from "../checkout/SyncBadge";
import { BranchLink, CommitLink, TreeBadge } from "../ui/Git";
import { VerifiedBadge } from "../verified/VerifiedBadge";

/** The served checkout as it stands now. */
export function RepositorySummary() {
  const { data: repository, isError } = useQuery(repositoryQuery);
  if (!repository) return isError && <span className="truncate text-muted">Repository unknown</span>;

  const { name, host, checkout, branch, commit, subject, clean, content, diagnostics } = repository;
  return (
    <>
      <span title={[host, checkout].filter(Boolean).join(":")} className="truncate font-semibold">
        {name}
      </span>
      <span className="contents max-sm:hidden">
        {branch && <BranchLink branch={branch} />}
        {commit && <CommitLink commit={commit} />}
      </span>
      <TreeBadge clean={isError ? undefined : clean} />
      {content && !isError && <VerifiedBadge repository={repository} />}
      <SyncBadge repository={repository} />
      <span className="min-w-0 flex-1 truncate text-muted max-lg:hidden">
        {diagnostics[0]?.summary ?? subject}
      </span>
    </>
  );
}
