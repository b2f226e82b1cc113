package glob_test

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/glob"
)

func pattern(t *testing.T, typed string) glob.Pattern {
	t.Helper()
	p, err := glob.ParsePattern(typed)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAPatternHasOneSpelling(t *testing.T) {
	for typed, want := range map[string]string{"./lib/": "lib", "/lib": "lib", "! /docs/": "!docs", "a//b/../c": "a/c", "./": ".", "!**/*.md": "!**/*.md"} {
		if got := pattern(t, typed).String(); got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
}

func TestAPatternThatIsEmptyOrLeavesTheRepositoryIsRefused(t *testing.T) {
	for _, typed := range []string{"", "!", "..", "!../a", "a/../../b", "a\nb", "{a}{b}{c}{d}{e}"} {
		if p, err := glob.ParsePattern(typed); !fault.Is(err, fault.InvalidInput) {
			t.Errorf("%q gave %q, %v", typed, p, err)
		}
	}
}

// Files are looked up by prefix, and a submodule by its folder, so neither may rule out a covered file.
func TestAPatternCoversWhatItNamesAndAllBelow(t *testing.T) {
	for _, c := range []struct{ typed, covers, misses string }{
		{"lib", "lib lib/a lib/b/c", "lib2 lib.go a/lib"},
		{".", "a .b/c", ""},
		{"**", "a .b/c", ""},
		{"lib/**", "lib lib/a/b", "library/a"},
		{"*.md", "a.md .md a.md/b", "docs/a.md a.mdx"},
		{"**/go.mod", "go.mod a/b/go.mod", "a/cargo.mod"},
		{"packages/*/src", "packages/a/src/b.ts", "packages/a/b/src"},
		{"{a/b,c}/d", "a/b/d c/d/e", "a/d"},
		{"app/[id]", "app/[id]/page.ts app/i", "app/id"},
	} {
		p := pattern(t, c.typed)
		for file := range strings.FieldsSeq(c.covers) {
			folder, _, _ := strings.Cut(file, "/")
			if !p.Covers(file) || !strings.HasPrefix(file, p.Prefix()) || !p.MayReachInto(folder) {
				t.Errorf("%s and %s: covers %t, prefix %q, reaches %t", p, file, p.Covers(file), p.Prefix(), p.MayReachInto(folder))
			}
		}
		for file := range strings.FieldsSeq(c.misses) {
			if p.Covers(file) {
				t.Errorf("%s covers %s", p, file)
			}
		}
	}
}

func TestAPatternDoesNotReachIntoAFolderBesideIt(t *testing.T) {
	for _, typed := range []string{"lib", "lib/**/*.c", "*.md", "vendor/other"} {
		if pattern(t, typed).MayReachInto("vendor/zlib") {
			t.Errorf("%s reaches into vendor/zlib", typed)
		}
	}
}
