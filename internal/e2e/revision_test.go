package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

const readerAndWriter = `
commands:
  look: {run: "true"}
  record:
    effect: repository_mutation
    run: mkdir -p .ai/repo && echo noted > .ai/repo/note.md
  idle: {effect: repository_mutation, run: "true"}
`

func TestExecutionRecordsItsRevision(t *testing.T) {
	t.Parallel()

	t.Run("a clean checkout", func(t *testing.T) {
		t.Parallel()
		p := newProject(t, readerAndWriter)
		head, tree := p.repo.Git("rev-parse", "HEAD"), p.repo.Git("rev-parse", "HEAD^{tree}")
		equal(t, "a reader's stamp", *succeeded(t, p.Run("command.look", "")).Repository, execution.Repository{
			Name: filepath.Base(p.repo.Dir), ID: head, Branch: "main", Commit: head, Subject: "Open the shop",
			Clean: new(true), Tree: tree, Content: tree, Undisturbed: new(true),
		})
	})

	t.Run("a dirty tree", func(t *testing.T) {
		t.Parallel()
		p := newProject(t, readerAndWriter)
		p.repo.Write("untracked.txt", "new")
		stamp := succeeded(t, p.Run("command.look", "")).Repository
		equal(t, "clean", stamp.Clean, new(false))
		equal(t, "commit", stamp.Commit, p.repo.Git("rev-parse", "HEAD"))
		p.repo.Git("add", "-A")
		equal(t, "tree", stamp.Tree, p.repo.Git("write-tree"))
	})

	t.Run("a writer", func(t *testing.T) {
		t.Parallel()
		p := newProject(t, readerAndWriter)
		p.repo.Write("README.md", "dirty before the run")
		x := succeeded(t, p.Run("command.record", ""))
		equal(t, "changes", changes(x), []string{"added .ai/repo/note.md"})
		equal(t, "undisturbed", x.Repository.Undisturbed, new(true))
		if body := p.Do("GET", "/executions/"+p.Run("command.idle", "").ID, "").Body; !strings.Contains(body, `"changed_count":0,"changed_paths":[]`) {
			t.Fatalf("nothing changed should be written out: %s", body)
		}
	})

	t.Run("no repository", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "majordomus.yaml"), []byte(readerAndWriter), 0o644))
		x := succeeded(t, harness.Serve(t, dir).Run("command.record", ""))
		equal(t, "stamp", *x.Repository, execution.Repository{Name: filepath.Base(dir)})
		equal(t, "diagnostics", diagnosticCodes(x), []string{"no_repository"})
	})

	t.Run("a damaged repository", func(t *testing.T) {
		t.Parallel()
		p := newProject(t, readerAndWriter)
		p.repo.Write(".git/index", "not an index")
		x := succeeded(t, p.Run("command.record", ""))
		if stamp := x.Repository; stamp.Clean != nil || stamp.Tree != "" || stamp.ChangedPaths != nil || stamp.ChangedCount != nil || stamp.Undisturbed != nil {
			t.Fatalf("unknown must stay unknown: %s", show(stamp))
		}
		equal(t, "diagnostic", diagnosticCodes(x)[0], "git_failed")
	})
}

func TestARunLeavesGitAloneAndStoresNoContent(t *testing.T) {
	t.Parallel()
	p := newProject(t, `commands: {copy: {effect: repository_mutation, run: cat draft.txt >> README.md}}`)
	const content = "the-plans-for-next-year"
	p.repo.Write("draft.txt", content)
	gitFiles := func() map[string]string {
		files := map[string]string{}
		must(t, filepath.WalkDir(filepath.Join(p.repo.Dir, ".git"), func(path string, _ fs.DirEntry, err error) error {
			if path == p.dataDir() {
				return filepath.SkipDir
			}
			text, _ := os.ReadFile(path) // a folder has only its name
			files[path] = string(text)
			return err
		}))
		return files
	}

	before := gitFiles()
	x := succeeded(t, p.Run("command.copy", ""))
	equal(t, "changes", changes(x), []string{"modified README.md"})
	equal(t, "the files in .git", gitFiles(), before)
	equal(t, "the id is stored", p.stores(x.ID), true)
	equal(t, "the content is stored", p.stores(content), false)
}

func TestAWriterListsWhatItCommittedAndWhatItLeft(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
commands:
  work:
    effect: repository_mutation
    steps:
      - {name: a, run: echo a > a && git add a && git commit -qm a}
      - {name: b, run: echo b > b && git add b && git commit -qm b}
      - {name: c, run: echo c > c; exit 3}
`)
	start := p.repo.Git("rev-parse", "HEAD")
	x := p.Run("command.work", "")
	failedWith(t, x, "command_failed")
	equal(t, "changes", changes(x), []string{"added a", "added b", "added c"})
	equal(t, "commits", []string{x.Repository.Commit, x.Repository.EndCommit}, []string{start, p.repo.Git("rev-parse", "HEAD")})
}

func TestWritersTakeTurnsAndAreStampedWhenTheyStart(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
commands:
  write:
    effect: repository_mutation
    params: {name: {type: string}}
    run: echo started; read _ < "$PIPES/go"; echo x > "$PARAM_NAME"
`)
	release := p.latch("go")
	first, second := p.Start("command.write", `{"name":"one"}`), p.Start("command.write", `{"name":"two"}`)
	p.AwaitLog(first.ID, "started")
	equal(t, "the second's state", p.get(second.ID).State, execution.Queued)
	release()
	release()
	first, second = p.Wait(first.ID), p.Wait(second.ID)
	equal(t, "the first's changes", changes(first), []string{"added one"})
	equal(t, "the second's changes", changes(second), []string{"added two"})
	equal(t, "the second's start", second.Repository.Tree, first.Repository.EndTree)
}

func TestAReaderSaysWhenTheTreeChangedUnderIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, `commands: {slow: {run: 'echo started; read _ < "$PIPES/go"'}}`)
	release := p.latch("go")
	x := p.Start("command.slow", "")
	p.AwaitLog(x.ID, "started")
	p.repo.Write("README.md", "edited meanwhile")
	release()
	x = succeeded(t, p.Wait(x.ID))
	equal(t, "diagnostics", diagnosticCodes(x), []string{"tree_changed"})
	equal(t, "undisturbed", x.Repository.Undisturbed, new(false))
	equal(t, "changes", changes(x), nil)
}
