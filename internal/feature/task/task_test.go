package task

import (
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/text/glob"
)

func TestWhichNotesHaveANextAction(t *testing.T) {
	for body, want := range map[string]bool{
		"# Next Action\nGo.": true, "\ufeff### next  action: ##\r\n\r\n- Go\r\n": true, "Next Action\n---\nGo.": true, "#Next Action\n#42 first": true,
		"# Next Action\n## First\nGo.": true, "# Next Action\n```\n# make\n```": true,
		"": false, "Next Action: go": false, "# Next Action\n \n# Other\nGo.": false, "# Next Action\n<!-- what next? -->\n---": false,
		"```\n# Next Action\nGo.\n```": false, "# Next Action\n## Reason\nNone.": false,
	} {
		if got := missingSections(body, []string{nextAction}) == nil; got != want {
			t.Errorf("%q: got %v", body, got)
		}
	}
}

func TestWhichFilesAreTests(t *testing.T) {
	for want, paths := range map[bool]string{
		true:  "a_test.go lib/test_a.py a.spec.ts a.test.js src/ATest.java B/AuthTests.cs tests/a.rs spec/a.rb test.sh a.bats __tests__/a.js",
		false: "latest.go contest/a.go lib/attest.py docs/test-plan.md inspect.go Latest.java",
	} {
		for path := range strings.FieldsSeq(paths) {
			if isTest(path) != want {
				t.Errorf("%s: want %v", path, want)
			}
		}
	}
}

func TestThinningKeepsWhatDecides(t *testing.T) {
	changed := append(slices.Repeat([]git.DirtyFile{{Path: "lib/a.go"}}, 2*maxListed), git.DirtyFile{Path: "lib/z_test.go"}, git.DirtyFile{Path: "outside"})
	if kept := thin(changed, glob.Scope{"lib"}); len(kept) != maxListed || !slices.Contains(pathsOf(kept), "outside") || !slices.ContainsFunc(kept, isLiveTest) {
		t.Errorf("kept %d, starting with %q", len(kept), kept[:3])
	}
}

func FuzzANoteKeepsTheSectionsThatItBeginsWith(f *testing.F) {
	f.Add("```\n# Reason\n<!-- x")
	f.Add("Objective\n===\n## Next Action ##\r\n")
	f.Fuzz(func(t *testing.T, rest string) {
		if missing := missingSections("# Objective\nFix it.\n\n"+rest, handoverHeadings); slices.Contains(missing, "Objective") {
			t.Errorf("%q took the objective away", rest)
		}
	})
}
