package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

// newMonorepo has a scoped check for each package, declared alike to Majordomus and to Turborepo.
func newMonorepo(b *testing.B, packages, files int) *gittest.Repo {
	repo := gittest.New(b)
	settled := time.Now().Add(-time.Hour) // as in BenchmarkWaitedRun
	write := func(path, text string) {
		repo.Write(path, text)
		must(b, os.Chtimes(filepath.Join(repo.Dir, path), settled, settled))
	}
	var names, commands, locked []string
	for i := range packages {
		name := fmt.Sprint("p", i)
		names = append(names, name)
		commands = append(commands, fmt.Sprintf(`  %s: {run: "true", inputs: [packages/%[1]s]}`, name))
		locked = append(locked, fmt.Sprintf(`"packages/%s": {"name": %[1]q}, "node_modules/%[1]s": {"resolved": "packages/%[1]s", "link": true}`, name))
		write("packages/"+name+"/package.json", fmt.Sprintf(`{"name": %q, "scripts": {"test": "true"}}`, name))
		for j := range files/packages - 1 {
			write(fmt.Sprintf("packages/%s/part%d/file%d.js", name, j/20, j), fmt.Sprintln("//", i, j))
		}
	}
	write("majordomus.yaml", "verify: ["+strings.Join(names, ", ")+"]\ncommands:\n"+strings.Join(commands, "\n"))
	write("package.json", `{"name": "root", "packageManager": "npm@10.0.0", "workspaces": ["packages/*"]}`)
	write("package-lock.json", `{"lockfileVersion": 3, "packages": {"": {"name": "root"}, `+strings.Join(locked, ", ")+`}}`)
	write("turbo.json", `{"tasks": {"test": {}}}`)
	write(".gitignore", ".turbo\n")
	repo.Commit("Add the packages")
	return repo
}

// printing returns a call of a program, which must print a phrase.
func printing(b *testing.B, dir, phrase string, argv ...string) func() {
	return func() {
		cmd := exec.CommandContext(b.Context(), argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = dir, append(cmd.Environ(), "TURBO_TELEMETRY_DISABLED=1", "TURBO_NO_UPDATE_NOTIFIER=1", "DO_NOT_TRACK=1")
		if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), phrase) {
			b.Fatalf("%v did not print %q: %v\n%s", argv, phrase, err, output)
		}
	}
}

func BenchmarkVerifyCarried(b *testing.B) {
	for _, size := range []struct{ checks, files, rounds int }{{50, 10_000, 41}, {500, 100_000, 11}} {
		b.Run(fmt.Sprint(size.checks, "checks"), func(b *testing.B) {
			repo := newMonorepo(b, size.checks, size.files)
			turboArgv := []string{harness.Turbo(b), "run", "test", "--cache=local:rw", "--output-logs=none"}
			printing(b, repo.Dir, fmt.Sprint(size.checks, " successful"), turboArgv...)()
			printing(b, repo.Dir, fmt.Sprint(size.checks, " ran"), harness.Binary(), "verify")()
			repo.Write("README.md", "No check reads this.")
			repo.Commit("Add a README")

			status := printing(b, repo.Dir, "working tree clean", "git", "status")
			verify := printing(b, repo.Dir, fmt.Sprint(size.checks, " carried"), harness.Binary(), "verify")
			turbo := printing(b, repo.Dir, fmt.Sprint(size.checks, " cached"), turboArgv...)
			// git trusts its index, and writes it no more, once the last edit lies a second back.
			for began := time.Now(); time.Since(began) < 3*time.Second; {
				status()
			}
			alone := medians(size.rounds, status, verify, turbo)
			harness.Serve(b, repo.Dir)
			served := medians(size.rounds, status, verify)

			report(b, "turbo run / git status: %s / %s = %.3g", alone[2].Round(time.Microsecond), alone[0].Round(time.Microsecond), float64(alone[2])/float64(alone[0]))
			atMost(b, 3, "verify with a server / git status", served[1], served[0])
			atMost(b, 3, "verify with none / git status", alone[1], alone[0])
		})
	}
}
