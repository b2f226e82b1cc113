package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Modes, as git prints them.
const (
	modeAbsent  = "000000"
	modeFolder  = "040000"
	modeGitlink = "160000"
)

// status is what `git status` says.
type status struct {
	commit string // "" before the first commit
	branch string // "" on a detached HEAD
	dirty  []dirtyPath
}

// dirtyPath is a path on which HEAD, the index and the work tree disagree.
type dirtyPath struct {
	path      string
	untracked bool
	unstaged  bool   // `git add` has work to do
	mode      string // in the work tree; "" for an untracked file
}

func (st *status) paths() []string {
	paths := make([]string, len(st.dirty))
	for i, entry := range st.dirty {
		paths[i] = entry.path
	}
	return paths
}

func (st *status) untracked() map[string]bool {
	paths := map[string]bool{}
	for _, entry := range st.dirty {
		if entry.untracked {
			paths[entry.path] = true
		}
	}
	return paths
}

func (st *status) unstaged() map[string]bool {
	paths := map[string]bool{}
	for _, entry := range st.dirty {
		if entry.unstaged {
			paths[entry.path] = true
		}
	}
	return paths
}

// readStatus runs `git status`. Of a submodule it asks only for the commit;
// readNested looks inside. With errUnreadable comes what git could see.
func readStatus(ctx context.Context, git program) (*status, error) {
	out, err := git.run(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	if err != nil {
		return nil, err
	}
	var st status
	for _, record := range out.records() {
		if err := st.add(record); err != nil {
			return nil, err
		}
	}
	return &st, skippedFiles(out.stderr)
}

func (st *status) add(record string) error {
	kind, rest, _ := strings.Cut(record, " ")
	switch kind {
	case "#":
		return st.addHeader(rest)
	case "?":
		// As every file is listed, a folder can only be a nested repository.
		path, folder := strings.CutSuffix(rest, "/")
		entry := dirtyPath{path: path, untracked: true, unstaged: true}
		if folder {
			entry.mode = modeGitlink
		}
		st.dirty = append(st.dirty, entry)
		return nil
	case "1": // XY sub mH mI mW hH hI path
		if f := strings.SplitN(rest, " ", 8); len(f) == 8 {
			st.dirty = append(st.dirty, dirtyPath{path: f[7], unstaged: !strings.HasSuffix(f[0], "."), mode: f[4]})
			return nil
		}
	case "u": // XY sub m1 m2 m3 mW h1 h2 h3 path
		if f := strings.SplitN(rest, " ", 10); len(f) == 10 {
			st.dirty = append(st.dirty, dirtyPath{path: f[9], unstaged: true, mode: f[5]})
			return nil
		}
	}
	return fmt.Errorf("git status printed a line of an unknown form: %q", record)
}

func (st *status) addHeader(header string) error {
	switch name, value, _ := strings.Cut(header, " "); {
	case name == "branch.oid" && value != "(initial)":
		st.commit = value
	case name == "branch.head" && (value == "(unknown)" || value == "(null)") && st.commit == "":
		return errors.New("git cannot resolve HEAD")
	case name == "branch.head" && value != "(detached)":
		st.branch = quotePath(value)
	}
	return nil
}

// skipSigns show on stderr when git passes over a file, though it may exit 0.
var skipSigns = []string{
	"Permission denied", "Operation not permitted", "Input/output error", "File name too long",
	"could not open directory", "Ignoring path",
}

// skippedFiles returns errUnreadable if stderr tells of a file that git skipped.
func skippedFiles(stderr string) error {
	for line := range strings.Lines(stderr) {
		// Paths of the work tree are relative. This one is a file of settings, as
		// where a container's HOME belongs to another user.
		if strings.HasPrefix(line, "warning: unable to access '/") {
			continue
		}
		if slices.ContainsFunc(skipSigns, func(sign string) bool { return strings.Contains(line, sign) }) {
			return fmt.Errorf("%w: %s", errUnreadable, oneLine(line))
		}
	}
	return nil
}
