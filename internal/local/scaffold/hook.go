package scaffold

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// HookState says what became of the pre-push hook.
type HookState string

// The states of the hook.
const (
	HookWritten HookState = "written"
	// HookPresent is a hook that already calls Majordomus.
	HookPresent HookState = "present"
	// HookForeign is a hook that does not, and was left alone.
	HookForeign HookState = "foreign"
	// HookDisabled calls Majordomus but is not executable, so git passes over it.
	HookDisabled HookState = "disabled"
)

// Hook is the pre-push hook of a checkout.
type Hook struct {
	Path  string    `json:"path"`
	State HookState `json:"state"`
	// The lines to put at the top of a foreign hook.
	Add string `json:"add,omitempty"`
}

const (
	hookScript = `#!/bin/sh
# Refuses to push a commit that is not proven. "git push --no-verify" skips this.
exec majordomus pre-push
`
	// Git's list of refs can be read only once, and the rest of the hook may want it too.
	hookLines = `refs=$(cat)
printf '%s\n' "$refs" | majordomus pre-push || exit
[ -z "$refs" ] || exec <<REFS
$refs
REFS
`
)

var callsUs = lazyregexp.New(`(?m)^[^#\n]*\bmajordomus pre-push\b`)

// AddHook writes a pre-push hook, unless there is one.
func AddHook(ctx context.Context, root string) (*Hook, error) {
	path, err := git.HookPath(ctx, root, "pre-push")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, cannotWrite(path, err)
	}
	switch err := create(path, hookScript, 0o777); {
	case err == nil:
		return &Hook{Path: path, State: HookWritten}, nil
	case !errors.Is(err, fs.ErrExist):
		return nil, cannotWrite(path, err)
	}
	if script, err := os.ReadFile(path); err != nil || !callsUs.MatchString(string(script)) {
		return &Hook{Path: path, State: HookForeign, Add: hookLines}, nil
	}
	if info, err := os.Stat(path); err != nil || info.Mode()&0o100 == 0 {
		return &Hook{Path: path, State: HookDisabled}, nil
	}
	return &Hook{Path: path, State: HookPresent}, nil
}
