package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
)

// Work is what a caller's checkout says that the proven content has changed.
type Work struct {
	// The run's content.
	Content string          `json:"content"`
	Base    string          `json:"base,omitempty"`
	Files   []git.DirtyFile `json:"files,omitempty"`
	// Why the checkout cannot tell.
	Unknown string `json:"unknown,omitempty"`
} // @name PlanWork

func (s *Service) branch() git.Branch { return git.NewBranch(s.Folder.root) }

// began returns the commit on which an issue was started, or nil if this server did not see that.
func (s *Service) began(ctx context.Context, held holds, n *node) *git.Baseline {
	hold, found := held.recorded(n)
	if !found || hold.Commit == "" || n.status.finished() {
		return nil
	}
	start := &git.Baseline{Commit: hold.Commit, Fork: s.branch().ForkPoint(ctx, hold.Commit)}
	if start.Fork == "" || start.Fork == start.Commit {
		return start
	}
	// If only the server's record commits lie beyond the fork, use the fork: no other clone has those commits, and each sync replaces them.
	if paths, err := s.branch().PathsBetween(ctx, start.Fork, start.Commit); err == nil && !slices.ContainsFunc(paths, git.IsContent) {
		start.Commit = start.Fork
	}
	return start
}

// keepWork finds the files that were changed in the content of a new proof, and stores them as the call ends.
// They are later looked for on the default branch. told is what the caller's checkout says of them.
func (s *Service) keepWork(ctx context.Context, call capability.Call, n *node, added *Evidence, told *Work) error {
	id, named := strings.CutPrefix(added.Artifact, executionPrefix)
	if !named || n.Kind != Issue {
		return nil
	}
	row, err := s.Store.Execution(ctx, id)
	if err != nil {
		return err
	}
	held, err := s.holds(ctx)
	if err != nil {
		return err
	}
	x := row.Execution
	start := cmp.Or(s.began(ctx, held, n), &git.Baseline{})
	var work git.Contribution
	unknown := "the call came from no checkout that has its content"
	switch {
	case told != nil && told.Unknown != "":
		unknown = told.Unknown
	case told != nil:
		work, unknown = git.Contribution{Base: told.Base, Files: told.Files}, ""
		if told.Content != x.Repository.Content || !work.IsWellFormed() {
			return fault.New(fault.InvalidInput, "work does not describe the content of %s", id).Suggest("Leave it out: the CLI and `majordomus mcp` fill it in.")
		}
	case x.Host == s.Host && x.Checkout == s.Writer.Root:
		concerns, err := s.concernOf(ctx, n)
		if err != nil {
			return err
		}
		if found, err := git.ContributionIn(ctx, s.Writer.Root, *x.Repository, *start, concerns); err == nil {
			work, unknown = found, ""
		}
	}
	hold, found := held.recorded(n)
	if found && hold.Content == x.Repository.Content {
		work, unknown = git.Contribution{}, ""
	} else if len(work.Files) == 0 {
		if found, err := s.workFromHistory(ctx, x, n, start.Commit); err == nil {
			work, unknown = found, ""
		}
	}
	// "No work was done" is certain only if the task that holds the issue says so. Another caller may be in the wrong checkout.
	isIdle := unknown == "" && len(work.Files) == 0 && hold.TaskID != "" && hold.TaskID == call.Execution().TaskID
	if isIdle && s.isStrict() {
		return fault.New(fault.Unmet, "%s does not prove %s: %s", id, n.ID, noWork(n.ID)).
			Suggest("Do the work, then prove it. What was there at the start, or came from the default branch, does not count.")
	}
	kept := store.ProvenWork{Issue: n.ID, ExecutionID: id, Start: start.Commit}
	if unknown == "" {
		kept = withWork(kept, work)
	}
	if isIdle || (len(work.Files) == 0 && s.needsLanding()) {
		call.Diagnose(workWarning(n.ID, unknown))
	}
	call.Commit(func(tx *store.Tx) error { return tx.KeepProvenWork(kept) })
	return nil
}

func (s *Service) isStrict() bool {
	policy, err := s.Judges.Policy()
	return err == nil && policy.Plan.Evidence == config.StrictEvidence
}

func workWarning(id, unknown string) execution.Diagnostic {
	warning := execution.Diagnostic{Severity: execution.SeverityWarning, Code: "no_work", Summary: "This proof lands nothing: " + noWork(id) + ".", Suggestion: proveAgain(id)}
	if unknown != "" {
		warning.Code, warning.Summary = "work_unknown", "The files that the work changed are not known yet: "+unknown+"."
		warning.Suggestion = "The server works them out once it has the commit of a proof without uncommitted changes. Push that commit, or commit and prove again."
	}
	return warning
}

func withWork(kept store.ProvenWork, work git.Contribution) store.ProvenWork {
	files, _ := json.Marshal(append([]git.DirtyFile{}, work.Files...)) // plain data
	kept.Base, kept.Files = work.Base, string(files)
	return kept
}

func (s *Service) workFromHistory(ctx context.Context, x execution.Execution, n *node, start string) (git.Contribution, error) {
	l, err := s.look(ctx)
	if err != nil {
		return git.Contribution{}, err
	}
	defer l.close()
	return l.workOf(ctx, x, n, start)
}

func (l *look) workOf(ctx context.Context, x execution.Execution, n *node, start string) (git.Contribution, error) {
	concerns, err := l.service.concernOf(ctx, n)
	if err != nil {
		return git.Contribution{}, err
	}
	return l.trunk.ContributionOf(ctx, *x.Repository, start, n.ID, concerns)
}
