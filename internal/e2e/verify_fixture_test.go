package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

// checkScript is the work of each command. It notes that it ran, does what $MISCHIEF says, and fails if $FAIL names it.
const checkScript = `echo "$1" >> "$PIPES/ran"; eval "$MISCHIEF"; echo "the log of $1"; test "$FAIL" != "$1"`

// twoPackages carries on the word of its inputs, and so also where there is no watch. It ends within its commands.
const twoPackages = `
verify: [api, web]
verify_reuse: declared
shared_inputs: [check]
commands:
  api: {run: sh check api, inputs: [api]}
  web: {run: sh check web, inputs: [web]}
`

// unservedPackages is a project with the folders api, web and docs, and no server yet.
func unservedPackages(t *testing.T, config string) *project {
	p := &project{repo: gittest.New(t), t: t, pipes: t.TempDir()}
	for _, path := range []string{"README.md", "api/main.go", "api/till.go", "web/app.js", "docs/prices.txt"} {
		p.repo.Write(path, path+"\n")
	}
	p.repo.Write("check", checkScript)
	p.repo.Write("majordomus.yaml", config)
	p.repo.Commit("Open the shop")
	return p
}

func servedPackages(t *testing.T, config string, options ...harness.Option) *project {
	return unservedPackages(t, config).serve(append(options, harness.AdminToken(adminToken))...)
}

func (p *project) serve(options ...harness.Option) *project {
	p.t.Helper()
	p.Server = harness.Serve(p.t, p.repo.Dir, append(options, harness.Env("PIPES="+p.pipes, "TMPDIR="+p.t.TempDir()))...)
	return p
}

// ownCheckout is the project's own, in which no server is named.
func (p *project) ownCheckout() *laptop {
	return &laptop{Repo: p.repo, t: p.t, env: []string{"PIPES=" + p.pipes}}
}

// hasRun checks which commands have really run since it was last called, in order.
func (p *project) hasRun(want string) {
	p.t.Helper()
	path := filepath.Join(p.pipes, "ran")
	noted, _ := os.ReadFile(path) // absent if none has
	must(p.t, os.RemoveAll(path))
	equal(p.t, "what has run", strings.Join(strings.Fields(string(noted)), " "), want)
}

// answers runs `verify` or `verified`, and checks the exit code and how each check stands.
func (l *laptop) answers(code int, want string, args ...string) evidence.Answer {
	l.t.Helper()
	answer := decode[evidence.Answer](l.t, l.exits(code, append(args, "--json")...).Stdout)
	equal(l.t, "verified", answer.Verified, code == 0)
	return standsAs(l.t, answer, want)
}

// standsAs compares each check with a word: ran, exact or inputs for a yes, and failed or unproven for a no.
func standsAs(t *testing.T, answer evidence.Answer, want string) evidence.Answer {
	t.Helper()
	var got []string
	for _, check := range answer.Commands {
		word := string(check.Basis)
		if !check.Verified {
			word = string(check.State)
		} else if *cmp.Or(check.Ran, new(false)) {
			word = "ran"
		}
		got = append(got, check.Name+":"+word)
	}
	if strings.Join(got, " ") != want {
		t.Fatalf("got %s, want %s, in %.3000s", got, want, show(answer))
	}
	return answer
}

// reconfigure replaces a phrase in a checkout's majordomus.yaml.
func reconfigure(t *testing.T, repo *gittest.Repo, phrase, with string) {
	t.Helper()
	text := readFile(t, repo.Dir, "majordomus.yaml")
	contains(t, text, phrase)
	repo.Write("majordomus.yaml", strings.Replace(text, phrase, with, 1))
}
