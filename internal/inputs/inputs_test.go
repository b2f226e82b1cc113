package inputs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

const shop = `
shared_inputs: [.nvmrc]
commands:
  install: {run: npm ci, inputs: [lock, "**/package.json"]}
  test: {run: npm test, title: Test, needs: [install], inputs: [web, "!web/docs", web/docs/api.md]}
  other: {run: make, inputs: [api]}
`

var shopFiles = []string{
	".gitignore", ".nvmrc", "README.md", "api/.gitattributes", "api/main.go", "api/package.json", "lock",
	"majordomus.yaml", "web.txt", "web/app.js", "web/docs/api.md", "web/docs/guide.md", "website/index.html",
}

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, text string) *config.Config {
	t.Helper()
	file, err := config.Parse([]byte(text))
	must(t, err)
	return file
}

func file(path, blob string) git.File { return git.File{Path: path, Mode: "100644", Blob: blob} }

// shopWith returns the shop's tree with files added or replaced. One with no blob is deleted.
func shopWith(edits ...git.File) *Tree {
	files := slices.Clone(edits)
	for _, path := range shopFiles {
		if !slices.ContainsFunc(edits, func(edit git.File) bool { return edit.Path == path }) {
			files = append(files, file(path, "old"))
		}
	}
	slices.SortFunc(files, func(a, b git.File) int { return strings.Compare(a.Path, b.Path) })
	return NewTree(slices.DeleteFunc(files, func(f git.File) bool { return f.Blob == "" }))
}

func TestAFingerprintChangesWithItsInputsAndWithNoOtherFile(t *testing.T) {
	policy, before := parse(t, shop), shopWith()
	for name, test := range map[string]struct {
		edits   []git.File
		changed string
	}{
		"an edited input":          {[]git.File{file("web/app.js", "new")}, "web/app.js"},
		"a new input":              {[]git.File{file("web/lib/new.js", "old")}, "web/lib/new.js"},
		"a deleted input":          {[]git.File{file("web/app.js", "")}, "web/app.js"},
		"a renamed input":          {[]git.File{file("web/app.js", ""), file("web/apq.js", "old")}, "web/app.js web/apq.js"},
		"an input made executable": {[]git.File{{Path: "web/app.js", Mode: "100755", Blob: "old"}}, "web/app.js"},
		"a submodule among them":   {[]git.File{{Path: "web/vendor", Mode: "160000", Blob: "new"}}, "web/vendor"},
		"a shared input":           {[]git.File{file(".nvmrc", "new")}, ".nvmrc"},
		"an input of a need":       {[]git.File{file("api/package.json", "new")}, "api/package.json"},
		"a file that is taken in":  {[]git.File{file("web/docs/api.md", "new")}, "web/docs/api.md"},

		"prose":                      {edits: []git.File{file("README.md", "new"), file("NEWS.md", "new")}},
		"a file that is left out":    {edits: []git.File{file("web/docs/guide.md", "new")}},
		"names with the same start":  {edits: []git.File{file("web.txt", "new"), file("website/index.html", "")}},
		"an input of another":        {edits: []git.File{file("api/main.go", "new")}},
		"the text of the whole file": {edits: []git.File{file("majordomus.yaml", "new")}},
	} {
		t.Run(name, func(t *testing.T) {
			after := shopWith(test.edits...)
			if same := before.Fingerprint(policy, "test") == after.Fingerprint(policy, "test"); same != (test.changed == "") {
				t.Errorf("the fingerprint stays the same: %t", same)
			}
			if got := strings.Join(Changed(before.Select(policy, "test"), after.Select(policy, "test")), " "); got != test.changed {
				t.Errorf("changed: %q, want %q", got, test.changed)
			}
		})
	}
}

func TestAFingerprintChangesWithWhatRuns(t *testing.T) {
	const same, other, none = "the same", "another", "none"
	before := shopWith().Fingerprint(parse(t, shop), "test")
	for _, test := range []struct{ old, new, want string }{
		{"title: Test", "title: Try", same},
		{"run: make", "run: make all", same},
		{"run: npm test", `run: "true"`, other},
		{"title: Test", "env: {CI: yes}", other},
		{"run: npm ci", "run: npm install", other},
		{"[web, ", "[web, misspelt, ", other},
		// Each of these speaks for the whole content, whatever the shared inputs match.
		{`, inputs: [web, "!web/docs", web/docs/api.md]`, "", none},
		{`[web, "!web/docs", web/docs/api.md]`, "[misspelt]", none},
		{"web/docs/api.md]", `"!web"]`, none},
		{`, inputs: [lock, "**/package.json"]`, "", none},
	} {
		got := other
		switch shopWith().Fingerprint(parse(t, strings.Replace(shop, test.old, test.new, 1)), "test") {
		case before:
			got = same
		case "":
			got = none
		}
		if got != test.want {
			t.Errorf("with %q for %q the fingerprint is %s, want %s", test.new, test.old, got, test.want)
		}
	}
}

func TestEveryCloneOfAContentGetsOneFingerprint(t *testing.T) {
	policy, origin := parse(t, shop), gittest.New(t)
	fingerprint := func(repo *gittest.Repo, rev string) string {
		listing, err := git.NewStamper(repo.Dir, t.TempDir()).List(t.Context(), rev, true)
		must(t, err)
		return NewTree(listing.Files).Fingerprint(policy, "test")
	}
	for _, path := range append([]string{"web/naïve name.js", "web/docs-old.js"}, shopFiles...) {
		origin.Write(path, "# "+path+"\n")
	}
	want := fingerprint(origin, "")
	origin.Commit("Open the shop")
	withRecords := origin.Clone()
	withRecords.Write(".ai/repo/package.json", "{}")
	must(t, os.Chmod(filepath.Join(withRecords.Dir, "web/app.js"), 0o600))
	for name, got := range map[string]string{
		"the commit":                         fingerprint(origin, "HEAD"),
		"a shallow clone":                    fingerprint(origin.Clone("--depth", "1"), ""),
		"a clone with other line ends":       fingerprint(origin.Clone("--config", "core.autocrlf=true"), ""),
		"a clone with records and its umask": fingerprint(withRecords, ""),
	} {
		if got != want || len(got) != 64 {
			t.Errorf("%s has %q, and the files had %q before they were added", name, got, want)
		}
	}
}

func TestAReadIsUndeclaredOutsideTheInputsUnlessItIsGitsOrOurs(t *testing.T) {
	submodules := []git.File{{Path: "vendor", Mode: "160000", Blob: "old"}, {Path: "web/vendor", Mode: "160000", Blob: "old"}}
	policy := parse(t, strings.Replace(shop, "**/package.json", "api/package.json", 1)) // ** would reach into each submodule
	selection := shopWith(append(submodules, file("api/majordomus.yaml", "old"))...).Select(policy, "test")
	got := selection.Undeclared(append([]string{"api/majordomus.yaml", "vendor/lib.c", "vendor/.gitignore", "web/vendor/lib.c"}, shopFiles...))
	want := []string{"api/majordomus.yaml", "vendor/lib.c", "README.md", "api/main.go", "web.txt", "web/docs/guide.md", "website/index.html"}
	if !slices.Equal(got, want) {
		t.Errorf("undeclared: %q, want %q", got, want)
	}
}

func TestPatternsAndFoldersThatReachNothingAreNamed(t *testing.T) {
	policy, tree := parse(t, strings.Replace(shop, "[api]", "[api, lbi]", 1)+"  whole: {run: make}\n"), shopWith()
	test, other := tree.Select(policy, "test"), tree.Select(policy, "other")
	if got := other.Unmatched(); len(got) != 1 || got[0].String() != "lbi" || len(test.Unmatched()) > 0 {
		t.Errorf("unmatched: %q and %q, want only lbi", got, test.Unmatched())
	}
	for want, selections := range map[string][]*Selection{"web website": {other}, "website": {other, test}, "": {other, tree.Select(policy, "whole")}} {
		if got := strings.Join(tree.Uncovered(selections), " "); got != want {
			t.Errorf("uncovered: %q, want %q", got, want)
		}
	}
}
