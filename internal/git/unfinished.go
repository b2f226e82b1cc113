package git

import (
	"context"
	"errors"
	"path/filepath"
)

const actRevert = "revert"

// unfinishedAct names what git is in the middle of in the checkout whose own folder is gitDir, or returns "".
func unfinishedAct(ctx context.Context, git program, gitDir string) (string, error) {
	for _, sign := range []struct{ file, act string }{{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}} {
		if !absent(filepath.Join(gitDir, sign.file)) {
			return sign.act, nil
		}
	}
	// These are refs, which under reftable are no files.
	for _, sign := range []struct{ ref, act string }{{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", actRevert}} {
		if found, err := hasRef(ctx, git, sign.ref); err != nil || found {
			return sign.act, err
		}
	}
	if !absent(filepath.Join(gitDir, "sequencer")) {
		return "series of picks or reverts", nil
	}
	return "", nil
}

// hasRef reports whether a ref has exactly this full name. A branch or a tag that is called so does not count.
func hasRef(ctx context.Context, git program, ref string) (bool, error) {
	out, err := git.withSetting("core.warnAmbiguousRefs=false").run(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", ref)
	if said, ok := errors.AsType[*programError](err); ok && said.exit == 1 {
		return false, nil
	}
	return out.line() == ref, err
}
