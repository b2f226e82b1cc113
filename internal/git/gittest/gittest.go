// Package gittest makes real git repositories for tests.
package gittest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// isolation keeps git from the user's and the system's settings. The ignore
// and attributes files are named because git reads them with no config at all.
var isolation = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull,
	"GIT_CONFIG_NOSYSTEM=1",
	"GIT_ATTR_NOSYSTEM=1",
	"GIT_TERMINAL_PROMPT=0",
}

// settings are given to every repository. Background maintenance would still
// be writing when the test removes its folder.
const settings = `[user]
	name = Test
	email = test@example.com
[commit]
	gpgsign = false
[tag]
	gpgsign = false
[gc]
	auto = 0
[maintenance]
	auto = false
[core]
	excludesFile = /dev/null
	attributesFile = /dev/null
`

// Isolate shuts out the user's git configuration and GIT_* variables, for this
// process and its children. Call it from TestMain.
func Isolate() {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); isGitVariable(name) {
			_ = os.Unsetenv(name)
		}
	}
	for _, entry := range isolation {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value)
	}
}

func isGitVariable(entry string) bool { return strings.HasPrefix(entry, "GIT_") }

// Repo is a checkout that is removed when its test ends.
type Repo struct {
	// The root, with symlinks resolved.
	Dir string

	t testing.TB
}

// New makes a repository on the branch main, with no commit. Any arguments go
// to `git init`.
func New(t testing.TB, initArgs ...string) *Repo {
	t.Helper()
	r := empty(t)
	r.Git(append([]string{"init", "--quiet", "--initial-branch=main"}, initArgs...)...)
	r.configure()
	return r
}

// Clone makes a clone whose origin is r. Any arguments go to `git clone`.
func (r *Repo) Clone(cloneArgs ...string) *Repo {
	r.t.Helper()
	clone := empty(r.t)
	clone.Git(slices.Concat([]string{"clone", "--quiet"}, cloneArgs, []string{"file://" + r.Dir, "."})...)
	clone.configure()
	return clone
}

// At returns the checkout in dir, such as a linked worktree or a submodule.
// A relative dir starts at r's root.
func (r *Repo) At(dir string) *Repo {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Dir, dir)
	}
	return &Repo{Dir: dir, t: r.t}
}

// Git runs git at the root and returns its trimmed output. It fails the test
// if git fails.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir = r.Dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), isGitVariable), isolation...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Write writes a file, and makes the folders on its way.
func (r *Repo) Write(path, content string) {
	r.t.Helper()
	path = filepath.Join(r.Dir, path)
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	r.must(os.WriteFile(path, []byte(content), 0o644))
}

// Commit commits everything, even if that is nothing, and returns the id.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

func empty(t testing.TB) *Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return &Repo{Dir: dir, t: t}
}

func (r *Repo) configure() {
	r.t.Helper()
	config, err := os.ReadFile(filepath.Join(r.Dir, ".git", "config"))
	r.must(err)
	r.Write(".git/config", string(config)+settings)
}

func (r *Repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
