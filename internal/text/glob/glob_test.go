package glob

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/fault"
)

func TestWhatAScopeCovers(t *testing.T) {
	for _, test := range []struct {
		list, file string
		want       bool
	}{
		{"lib/auth", "lib/auth/a.go", true}, {"./lib/auth/", "lib/auth", true}, {"lib/auth", "lib/authority.go", false}, {".", "any/thing", true},
		{"*.md", "a.md", true}, {"*.md", "docs/a.md", false}, {"**/*.md", "docs/a.md", true}, {"lib/*", "lib/auth/a.go", true},
		{"x,src/*.{ts,tsx}", "src/a.tsx", true}, {"app/[id]", "app/[id]/page.tsx", true}, {"a[", "a", false},
	} {
		if s, err := Parse(Split(test.list)...); err != nil || s.Covers(test.file) != test.want {
			t.Errorf("%q covers %q: want %v (%v)", test.list, test.file, test.want, err)
		}
	}
	for _, list := range []string{"", " , ", "/etc", "../x", "a/../../x"} {
		if _, err := Parse(Split(list)...); !fault.Is(err, fault.InvalidInput) {
			t.Errorf("%q should be invalid input, and gave %v", list, err)
		}
	}
}

func TestWhichScopesOverlap(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"lib", "lib/auth"}: true, {"lib/", "lib"}: true, {"lib/auth", "lib/authority"}: false, {".", "x"}: true,
		{"*.md", "README.md"}: true, {"*.md", "lib"}: false, {"lib/**/*.go", "lib/auth"}: true, {"lib/**", "docs/**"}: false,
		{"{a/b,c}/**", "a/b/x.go"}: true, {"{a/b,c}/**", "c"}: true, {"{a/b,c}/**", "a/d"}: false, {"{a/b,c}/**", "docs"}: false,
		{"{a/b,c}/**", "{d,a/b/e}"}: true, {"lib/{a,{b/c,d}}", "lib/b/c"}: true, {"{a/b,c}/{d/e,f}", "c/d/e"}: true, {"{a/b,c}/{d/e,f}", "g"}: false,
	} {
		a, b := Scope{pair[0]}, Scope{pair[1]}
		if (a.Overlap(b) != nil) != want || (b.Overlap(a) != nil) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestAListForFilesCoversThemWhateverTheirNames(t *testing.T) {
	files := []string{"a,b", "tab\there", `"lib/caf\351.txt"`, "app/[id]/x,y", "{a", " lead", "plain"}
	s, err := Parse(Split(ListFor(files))...)
	for _, file := range files {
		if err != nil || !s.Covers(file) {
			t.Errorf("%q is not in %q: %v", file, s, err)
		}
	}
	if s.Covers("other") || !(Scope{"lib"}).Covers(files[2]) {
		t.Error("a quoted name is placed wrongly, or the list covers too much")
	}
}

func FuzzScopesThatShareAFileOverlap(f *testing.F) {
	f.Add("lib/**/*.go,{a,b}/c", "lib/auth", "lib/auth/a.go")
	f.Fuzz(func(t *testing.T, ours, theirs, file string) {
		a, errA := Parse(Split(ours)...)
		b, errB := Parse(Split(theirs)...)
		if errA != nil || errB != nil || len(ours+theirs+file) > 200 {
			return
		}
		// Within brackets, a slash or an escape is beyond the warning's guess.
		if overlap := a.Overlap(b); a.Covers(file) && b.Covers(file) && overlap == nil && fs.ValidPath(file) && !strings.ContainsAny(ours+theirs, `{[\`) {
			t.Errorf("%q and %q both cover %q", a, b, file)
		}
	})
}
