package skill

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
)

type checkout struct {
	*capability.Registry
	t    testing.TB
	root string
}

func newCheckout(t testing.TB) checkout {
	c := checkout{capability.NewRegistry(), t, t.TempDir()}
	c.write(config.FileName, "skills: {agent: cat}")
	c.RegisterSource(Module, New(c.root, config.NewWatcher(c.root), nil).Capabilities)
	return c
}

func (c checkout) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// place makes the folder of a path, and returns the path in full.
func (c checkout) place(path string) string {
	path = filepath.Join(c.root, path)
	c.must(os.MkdirAll(filepath.Dir(path), 0o750))
	return path
}

func (c checkout) write(path, text string) { c.must(os.WriteFile(c.place(path), []byte(text), 0o600)) }

func (c checkout) lists(want ...string) {
	c.t.Helper()
	var got []string
	for _, d := range c.List().Items {
		got = append(got, d.ID+": "+d.Title)
	}
	if !slices.Equal(got, want) {
		c.t.Fatalf("got %q, want %q", got, want)
	}
}

func titled(title string) string { return "---\ntitle: " + title + "\n---\nDo it.\n" }

func TestFrontMatterIsReadAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]frontMatter{
		"---\nname: tidy\ndescription: Tidies.\n---\nname: no":         {"tidy", "Tidies."},
		"\n--- \nName: tidy\nTitle: 'It''s tidy' # why\n---":           {"It's tidy", ""},
		"---\ndescription: >-\n  One\n\n  name: two\nother: x\n---\n":  {"", "One name: two"},
		"---\ndescription: Use when: it is\n  late\nname: tidy\n---\n": {"tidy", "Use when: it is late"},
		"---\nmetadata:\n  title: no\ndescription: \"a\\eb\"\n---\n":   {"", "a b"},
		"---\nname: " + strings.Repeat("é", maxTitle+1) + "\n---\n":    {strings.Repeat("é", maxTitle-1) + "…", ""},
		"---\nname: never closed\n":                                    {},
		"# Tidy\nname: no\n---\n":                                      {},
		"":                                                             {},
	} {
		if got := readFrontMatter(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSkillsAreFoundInEachFolderAndTheFirstWins(t *testing.T) {
	c := newCheckout(t)
	c.write(".ai/repo/skills/a/SKILL.md", titled("first"))
	c.write(".agents/skills/a/SKILL.md", titled("second"))
	c.write(".agents/skills/b/skill.md", "\uFEFF"+strings.ReplaceAll(titled("Windows"), "\n", "\r\n"))
	c.write(".claude/skills/b/SKILL.md", titled("third"))
	c.write("elsewhere/SKILL.md", "No front matter.")
	c.must(os.Symlink("../../elsewhere", c.place(".claude/skills/linked")))
	c.write(".claude/skills/README.md", "Not a skill.")
	c.write(".claude/skills/Shared Files/notes.md", "Nor this.")
	c.lists("skill.a: first", "skill.b: Windows", "skill.linked: linked")
	if problems := c.List().Problems; len(problems) > 0 {
		t.Fatal(problems)
	}
}

func TestABrokenSkillIsAProblemThatHidesNoOther(t *testing.T) {
	c := newCheckout(t)
	c.write(".agents/skills/Bad_Name/SKILL.md", "")
	c.write(".agents/skills/huge/SKILL.md", strings.Repeat("x", config.MaxSize+1))
	c.write(".claude/skills/huge/SKILL.md", titled("a namesake"))
	c.write(".agents/skills/latin/SKILL.md", "caf\xe9")
	c.must(syscall.Mkfifo(c.place(".agents/skills/pipe/SKILL.md"), 0o600))
	c.must(os.Symlink("gone", c.place(".agents/skills/dangling")))
	c.write(".claude/skills/good/SKILL.md", strings.Repeat("x", config.MaxSize))
	c.lists("skill.good: good")
	_, err := c.Get("skill.good")
	c.must(err)

	causes := map[string]string{
		"Bad_Name": "cannot name a skill", "huge": "larger than 1 MiB", "latin": "not UTF-8",
		"pipe": "not a regular file", "dangling": "no such file",
	}
	problems := c.List().Problems
	for name, cause := range causes {
		_, err := c.Get("skill." + name)
		isThis := func(problem fault.Error) bool { return problem.Message == fault.From(err).Message }
		if err == nil || !strings.Contains(err.Error(), cause) || !slices.ContainsFunc(problems, isThis) {
			t.Errorf("%s: got %v, want the listed problem %q", name, err, cause)
		}
	}
	if _, err := c.Get("skill.typo"); !fault.Is(err, fault.NotFound) || len(problems) != len(causes) {
		t.Errorf("got %v beside %v, want not_found and one problem each", err, problems)
	}
}

func TestAnEditCountsAtOnceAndAnUnchangedSkillIsNotReadAgain(t *testing.T) {
	c := newCheckout(t)
	const path = ".claude/skills/a/SKILL.md"
	save := func(title string, at time.Time) {
		c.write(path, titled(title))
		c.must(os.Chtimes(c.place(path), at, at))
		c.lists("skill.a: " + title)
	}
	sameTick := time.Now().Add(time.Hour)
	save("one", sameTick)
	save("two", sameTick)
	save("old", time.Now().Add(-time.Hour))

	before, _ := c.Get("skill.a")
	if again, _ := c.Get("skill.a"); again != before {
		t.Error("it was read again")
	}
	c.write(config.FileName, "skills: {agent: cat, timeout: 5m}")
	if after, _ := c.Get("skill.a"); before.Timeout != time.Hour || after.Timeout != 5*time.Minute {
		t.Errorf("the timeout went from %s to %s", before.Timeout, after.Timeout)
	}
	save("new", time.Now())
}

func BenchmarkListOfAHundredSkills(b *testing.B) {
	c, old := newCheckout(b), time.Now().Add(-time.Hour)
	for i := range 100 {
		path := ".claude/skills/" + string([]byte{'a' + byte(i/10), '0' + byte(i%10)}) + "/SKILL.md"
		c.write(path, titled("A skill"))
		c.must(os.Chtimes(c.place(path), old, old))
	}
	for b.Loop() {
		c.List()
	}
}

func FuzzFrontMatter(f *testing.F) {
	f.Add("---\ntitle: \"A: b\"\ndescription: >\n  one\n  two\n---\nDo it.")
	f.Fuzz(func(t *testing.T, text string) {
		if about := fmt.Sprint(readFrontMatter(text)); strings.Contains(about, "\n") {
			t.Errorf("%q has more than a line", about)
		}
	})
}
