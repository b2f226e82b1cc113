package scaffold_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/git/gittest"
	"github.com/majordomus/majordomus/internal/local/scaffold"
	"github.com/majordomus/majordomus/internal/text/glob"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

var schema = []byte(`{"title": "a schema"}`)

type files map[string]string

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func (f files) repository(t *testing.T) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	f.writeTo(repo)
	return repo
}

func (f files) writeTo(repo *gittest.Repo) {
	for name, text := range f {
		repo.Write(name, text)
	}
}

// initialise also holds that each pattern matches a file, and that an update finds nothing to add.
func initialise(t *testing.T, f files) (scaffold.Result, *config.Config) {
	t.Helper()
	root := f.repository(t).Dir
	result, err := scaffold.Init(t.Context(), root, schema)
	if err != nil {
		t.Fatal(err)
	}
	written := parse(t, read(t, root, config.FileName))
	patterns := slices.Clone(written.SharedInputs)
	for _, command := range written.Commands {
		patterns = append(patterns, command.Inputs...)
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(f)), pattern.Covers) {
			t.Errorf("%s matches nothing", pattern)
		}
	}
	if again := update(t, root); again.Added != nil || again.ByHand != nil || again.Schema != "" {
		t.Errorf("an update at once did %+v", again)
	}
	return result, written
}

func update(t *testing.T, root string) scaffold.Result {
	t.Helper()
	result, err := scaffold.Update(t.Context(), root, schema)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func parse(t *testing.T, text string) *config.Config {
	t.Helper()
	c, err := config.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return c
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// wantRuns holds, for each file, which checks a change to it runs.
func wantRuns(t *testing.T, c *config.Config, want map[string]string) {
	t.Helper()
	for file, checks := range want {
		selects := func(patterns []glob.Pattern) (in bool) {
			for _, pattern := range patterns {
				if pattern.Covers(file) {
					in = !pattern.LeavesOut
				}
			}
			return in
		}
		got := slices.DeleteFunc(slices.Clone(c.Verify), func(name string) bool {
			return !selects(c.SharedInputs) && !slices.ContainsFunc(c.WithNeeds(name), func(one *config.Command) bool {
				return len(one.Inputs) == 0 || selects(one.Inputs)
			})
		})
		if checks == "all" {
			checks = strings.Join(c.Verify, " ")
		}
		equal(t, "a change to "+file+" runs", strings.Join(got, " "), checks)
	}
}

func equal(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func runOf(c *config.Config, name string) string {
	if c.Command(name) == nil {
		return "no such command"
	}
	return c.Command(name).Steps[0].Run.Script
}

func needsOf(c *config.Config, name string) string {
	var names []string
	for _, need := range c.NeedsOf(name) {
		names = append(names, need.Name)
	}
	return strings.Join(names, " ")
}

// module is a Go module that requires and replaces others, each given as its folder from here.
func module(dir string, uses ...string) files {
	manifest := "module example.com/" + dir + "\n\ngo 1.22\n"
	for _, relative := range uses {
		name := "example.com/" + filepath.Join(dir, relative)
		manifest += "require " + name + " v0.0.0\nreplace " + name + " => " + relative + "\n"
	}
	return files{filepath.Join(dir, "go.mod"): manifest, filepath.Join(dir, "a.go"): "package a\n"}
}
