package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3filter"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/feature/ledger"
)

const nothingToDo = `commands: {nothing: {run: "true"}}`

// decisions returns the ledger lines numbered from up to before to, a second apart.
func decisions(from, to int) string {
	var lines strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&lines, `{"ts":%q,"event":"decision.recorded","head":"NONE","decision":"number %d"}`+"\n",
			time.Unix(1_700_000_000+int64(i), 0).UTC().Format(time.RFC3339), i)
	}
	return lines.String()
}

// exits runs the CLI, which must end with the code.
func (p *project) exits(code int, args ...string) harness.Result {
	p.t.Helper()
	result := harness.CLI(p.t, p.Dir, args...)
	if result.Code != code {
		p.t.Fatalf("majordomus %q exited with %d, want %d:\n%s", args, result.Code, code, result.Stderr)
	}
	return result
}

func TestHistoryPrintsTheNewestTwentyOldestFirst(t *testing.T) {
	t.Parallel()
	p := newProject(t, nothingToDo)
	p.repo.Write("old.jsonl", decisions(15, 30)+decisions(0, 15))
	p.exits(0, "ledger", "import", "old.jsonl")

	equal(t, "lines", p.exits(0, "history", "--json").Stdout, decisions(10, 30))
	equal(t, "--limit 0", p.exits(0, "history", "--json", "--limit", "0"), harness.Result{Stdout: decisions(0, 30)})
	rows := p.exits(0, "history")
	equal(t, "rows", strings.Count(rows.Stdout, "\n"), 20)
	equal(t, "note", rows.Stderr, "older events exist; --all for everything\n")
	equal(t, "the file, read alone", p.exits(0, "history", "--file", "old.jsonl"), rows)
}

func TestAReaderThatLeavesEarlyEndsTheOutputQuietly(t *testing.T) {
	t.Parallel()
	p := newProject(t, nothingToDo)
	equal(t, "import", p.Do("POST", "/ledger", decisions(0, 5000)).Status, 200)
	pipeline := exec.CommandContext(t.Context(), "sh", "-c", "majordomus history --all --json | head -n 1; majordomus ledger export | head -n 1")
	pipeline.Dir = p.Dir
	output, err := pipeline.CombinedOutput()
	must(t, err)
	equal(t, "output", string(output), decisions(0, 1)+decisions(0, 1))
}

func TestDamagedLinesAreNamedAndStopNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, nothingToDo)
	truncated := `{"ts":"2026-09-03T19:30:12Z","event":"task.sta`
	overlong := `{"ts":"2026-09-03T19:30:12Z","event":"note","text":"` + strings.Repeat("x", 1<<20) + `"}`
	p.repo.Write("torn.jsonl", decisions(0, 1)+truncated+"\n"+decisions(1, 2)+"\x00\x00\x00\n"+overlong+"\n"+decisions(2, 3))

	imported := p.exits(0, "ledger", "import", "torn.jsonl")
	equal(t, "counts", imported.Stdout, "torn.jsonl: 3 imported, 0 duplicates, 3 damaged\n")
	equal(t, "points to --validate", strings.Contains(imported.Stderr, "history --validate"), true)
	p.exits(0, "ledger", "import", "torn.jsonl")

	for _, history := range [][]string{{"history"}, {"history", "--file", "torn.jsonl"}} {
		equal(t, "good lines", p.exits(0, append(history, "--json")...),
			harness.Result{Stdout: decisions(0, 3), Stderr: "3 damaged lines; --validate for the list\n"})
		var named []string
		for line := range strings.Lines(p.exits(10, append(history, "--validate")...).Stdout) {
			place, _, _ := strings.Cut(line, " (")
			named = append(named, place)
		}
		equal(t, "damaged lines", named, []string{
			"torn.jsonl:2: it is truncated", "torn.jsonl:4: it holds NUL bytes", "torn.jsonl:5: it is longer than 1 MiB",
		})
	}

	equal(t, "acknowledge", p.exits(0, "ledger", "acknowledge").Stdout, "3 damaged lines acknowledged\n")
	p.exits(0, "ledger", "import", "torn.jsonl")
	equal(t, "notes", p.exits(0, "history").Stderr, "")
	equal(t, "--validate", p.exits(0, "history", "--validate").Stdout, "")
	kept := decode[ledger.DamageList](t, p.exits(0, "history", "--validate", "--all", "--json").Stdout).Items
	equal(t, "kept", len(kept), 3)
	equal(t, "kept bytes", p.Do("GET", fmt.Sprint("/ledger/damaged/", kept[0].ID), "").Body, truncated)
}

func TestValidateListsMoreThanOnePage(t *testing.T) {
	t.Parallel()
	p := newProject(t, nothingToDo)
	equal(t, "import", p.Do("POST", "/ledger", decisions(0, 1)+strings.Repeat("oops\n", 1500)).Status, 200)
	equal(t, "listed", strings.Count(p.exits(10, "history", "--validate").Stdout, "\n"), 1500)
}

func TestServeImportsWhatIsNewInTheUsualPlaces(t *testing.T) {
	t.Parallel()
	p := newProject(t, nothingToDo)
	files := map[string]string{
		"state/ledger.jsonl":                                     decisions(0, 2),
		".majordomus/state/ledger.jsonl":                         decisions(2, 4),
		".ai/local/state/ledger.20260903T193012Z.jsonl.archived": decisions(4, 6),
		".ai/local/state/ledger.jsonl":                           decisions(6, 8) + "oops\n",
	}
	written := time.Unix(1_700_000_000, 0)
	for name, content := range files {
		p.repo.Write(name, content)
		must(t, os.Chtimes(filepath.Join(p.Dir, name), written, written))
	}
	p.Restart()
	equal(t, "ledger", p.exits(0, "ledger", "export").Stdout, decisions(0, 8))
	imports := p.list("")
	equal(t, "imports", len(imports), 3)

	p.Restart()
	equal(t, "executions, when nothing is new", p.list(""), imports)
	for name, content := range files {
		info, err := os.Stat(filepath.Join(p.Dir, name))
		must(t, err)
		equal(t, "time of "+name, info.ModTime().Unix(), written.Unix())
		equal(t, name, readFile(t, p.Dir, name), content)
	}

	p.repo.Write("state/ledger.jsonl", decisions(0, 2)+decisions(8, 9))
	p.Restart()
	equal(t, "ledger, after a file grew", p.exits(0, "ledger", "export").Stdout, decisions(0, 9))
	equal(t, "imports, after a file grew", len(p.list("")), 4)
}

func TestLedgerResponsesFitTheOpenAPIDescription(t *testing.T) {
	// The decoders are global, so this comes before the parallel tests go on.
	openapi3filter.RegisterBodyDecoder("application/x-ndjson", openapi3filter.PlainBodyDecoder)
	t.Parallel()
	p := newProject(t, nothingToDo)
	doc := p.description()
	p.conforms(doc, "GET", "/history", "/history", "", 200)
	p.conforms(doc, "GET", "/ledger/damaged", "/ledger/damaged", "", 200)
	p.conforms(doc, "POST", "/ledger", "/ledger", "ts,event\n", 400)
	p.conforms(doc, "POST", "/ledger", "/ledger?source=old.jsonl", decisions(0, 30)+"oops\nagain\n", 200)
	p.Run("command.nothing", "")
	p.conforms(doc, "GET", "/history", "/history", "", 200)
	p.conforms(doc, "GET", "/history", "/history?event=none", "", 400)
	p.conforms(doc, "GET", "/ledger", "/ledger", "", 200)
	p.conforms(doc, "GET", "/ledger/damaged", "/ledger/damaged?limit=1", "", 200)
	p.conforms(doc, "GET", "/ledger/damaged/{id}", "/ledger/damaged/1", "", 200)
	p.conforms(doc, "GET", "/ledger/damaged/{id}", "/ledger/damaged/9", "", 404)
	p.conforms(doc, "POST", "/ledger/acknowledge", "/ledger/acknowledge", "", 200)
}
