import { useQuery } from "@tanstack/react-query";
import { repositoryQuery } from "../api/queries";
import { BranchLink, CommitLink, TreeBadge } from "../ui/Git";

/** The served checkout as it stands now. */
export function RepositorySummary() {
  const { data: repository, isError } = useQuery(repositoryQuery);
  if (!repository) return isError && <span className="truncate text-muted">Repository unknown</span>;

  const { name, host, checkout, branch, commit, subject, clean, diagnostics } = repository;
  return (
    <>
      <span title={[host, checkout].filter(Boolean).join(":")} className="truncate font-semibold">
        {name}
      </span>
      {branch && <BranchLink branch={branch} />}
      {commit && <CommitLink commit={commit} />}
      <TreeBadge clean={isError ? undefined : clean} />
      <span className="min-w-0 flex-1 truncate text-muted max-lg:hidden">
        {diagnostics[0]?.summary ?? subject}
      </span>
    </>
  );
}
