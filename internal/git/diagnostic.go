package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/majordomus/majordomus/internal/execution"
)

// The codes of the stamp's diagnostics. docs/stamp.md explains each.
const (
	codeNoRepository    = "no_repository"
	codeGitMissing      = "git_missing"
	codeGitFailed       = "git_failed"
	codeGitTimeout      = "git_timeout"
	codeNoCommit        = "no_commit"
	codeUnreadableFiles = "unreadable_files"
	codeDirtySubmodule  = "dirty_submodule"
	codeHiddenEdits     = "hidden_edits"
	codeTreeChanged     = "tree_changed"
	codeCheckoutMoved   = "checkout_moved"
	codeFilesRewritten  = "files_rewritten"
	codeLFSPointers     = "lfs_pointers"
)

// namedPaths is how many paths a diagnostic names.
const namedPaths = 20

var (
	errTimeLimit  = errors.New("git did not answer")
	errUnreadable = errors.New("git cannot read all of the work tree")
)

// diagnose says why git gave no answer.
func diagnose(err error) execution.Diagnostic {
	message := shorten(err.Error(), 1000)
	failure, failed := errors.AsType[*programError](err)
	_, nested := errors.AsType[*nestedError](err)
	switch {
	case isGitMissing(err):
		return warning(codeGitMissing, "git cannot be used: "+message, "Install git 2.31 or later, and put it on the PATH.")
	case errors.Is(err, errTimeLimit), errors.Is(err, context.DeadlineExceeded):
		return warning(codeGitTimeout, message, "See why `git status` is slow here, and ignore large untracked files.")
	case errors.Is(err, errUnreadable):
		return warning(codeUnreadableFiles, message, "Make these files readable, or ignore them in .gitignore.")
	case failed && !nested && strings.HasPrefix(failure.message, "not a git repository"):
		return warning(codeNoRepository, failure.message, "Work in a git checkout, or make one with `git init`.")
	case failed && strings.HasPrefix(failure.message, "unknown repository extension"):
		return warning(codeGitFailed, message, "A newer git made this repository. Install one as new, or clone it again with this one.")
	default:
		return warning(codeGitFailed, message, "Run `git status` there, as the same user, and mend what it reports.")
	}
}

func noCommit() execution.Diagnostic {
	return warning(codeNoCommit, "this branch has no commit yet", "Make a first commit.")
}

func dirtySubmodules(paths []string) execution.Diagnostic {
	return warning(codeDirtySubmodule,
		"the tree is unknown while a nested repository has uncommitted changes: "+listPaths(paths),
		"Commit or discard the changes there.")
}

func hiddenEdits(paths []string) execution.Diagnostic {
	return warning(codeHiddenEdits,
		"git does not see edits to files marked assume-unchanged or skip-worktree: "+listPaths(paths),
		"Clear the mark with `git update-index --no-assume-unchanged PATH` or `--no-skip-worktree PATH`.")
}

func hiddenRemovals(paths []string) execution.Diagnostic {
	return warning(codeHiddenEdits,
		"these left the work tree during the run, which git does not count as a change: "+listPaths(paths),
		"Change a sparse checkout, or empty a submodule, in a run of its own.")
}

func treeChanged(paths []string) execution.Diagnostic {
	return warning(codeTreeChanged,
		"the tree changed during a run that is not declared to write: "+listPaths(paths),
		"If the run wrote these files, ignore them in .gitignore or declare `effect: repository_mutation`.")
}

func checkoutMoved(how string) execution.Diagnostic {
	return warning(codeCheckoutMoved,
		"git moved the checkout's content during the run: "+how,
		"For evidence, run it again while git leaves the checkout alone, or run it isolated.")
}

func filesRewritten(paths []string) execution.Diagnostic {
	return warning(codeFilesRewritten,
		"these were written during the run, and ended as they began: "+listPaths(paths),
		"If they held something else meanwhile, run it again. After a formatter or a generator, nothing needs doing.")
}

func missingFromLFS(paths []string) execution.Diagnostic {
	return warning(codeLFSPointers,
		"the checkout holds Git LFS pointers in place of these files: "+listPaths(paths),
		"Install git-lfs, and run `git lfs install` and `git lfs pull`. GIT_LFS_SKIP_SMUDGE, lfs.fetchinclude and lfs.fetchexclude leave files out.")
}

func warning(code, summary, suggestion string) execution.Diagnostic {
	return execution.Diagnostic{Severity: execution.SeverityWarning, Code: code, Summary: summary, Suggestion: suggestion}
}

// listPaths names the first paths, on one line that is safe in a terminal.
func listPaths(paths []string) string {
	names := slices.Clone(paths[:min(len(paths), namedPaths)])
	for i, name := range names {
		if strings.ContainsFunc(name, unicode.IsControl) {
			name = cQuote(name)
		}
		names[i] = quotePath(name)
	}
	list := strings.Join(names, ", ")
	if more := len(paths) - len(names); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}
