package git

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzAQuotedPathIsReadBack(f *testing.F) {
	f.Add("caf\xe9 \"1\"\\\n\x7f")
	f.Add("kůň")
	f.Fuzz(func(t *testing.T, name string) {
		if got, err := strconv.Unquote(cQuote(name)); err != nil || got != name || !utf8.ValidString(quotePath(name)) {
			t.Errorf("%q is quoted as %s, which reads as %q, %v", name, cQuote(name), got, err)
		}
	})
}

func FuzzTheHeadLogGivesEachMoveWhateverItsText(f *testing.F) {
	f.Add("CI <ci@example.com> 1700000000 +0100", "commit (amend): Add\ta cart")
	from, to := strings.Repeat("a", 40), strings.Repeat("b", 40)
	log := headLogFile{path: filepath.Join(f.TempDir(), "HEAD")}
	f.Fuzz(func(t *testing.T, who, act string) {
		if act = strings.TrimSpace(act); strings.ContainsAny(who, "\t\n") || strings.Contains(act, "\n") {
			return // git writes neither
		}
		text := fmt.Sprintf("%s %s %s\t%s\n%s %s %s\n", from, to, who, act, to, from, who)
		if err := os.WriteFile(log.path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if moves, known := log.since(t.Context()); !known || !slices.Equal(moves, []headMove{{from, to, act}, {to, from, ""}}) {
			t.Errorf("%q reads as %q", text, moves)
		}
	})
}

func FuzzAReflogGivesEachEntryWhateverItsText(f *testing.F) {
	f.Add("commit (amend): Add a cart", "")
	f.Add("checkout: moving from a to b\n"+strings.Repeat("c", 40)+" commit: Planted", " commit: ")
	newer, older := strings.Repeat("a", 40), strings.Repeat("b", 64)
	f.Fuzz(func(t *testing.T, newerAct, olderAct string) {
		if strings.Contains(newerAct+olderAct, "\x00") {
			return // git writes none
		}
		printed := newer + " " + newerAct + "\x00" + older + " " + olderAct + "\x00"
		got := parseReflog(output{stdout: printed})
		if !slices.Equal(got, []reflogEntry{{newer, newerAct}, {older, olderAct}}) {
			t.Errorf("%q reads as %q", printed, got)
		}
	})
}

func FuzzAListingGivesEachIndexEntryWhateverItsPath(f *testing.F) {
	f.Add("lib/cart.go", uint32(1700000000), uint32(250), uint32(1700000001), true)
	f.Add("  ctime: 1:2\nH 100644 planted 0\tpath", uint32(0), uint32(0), uint32(0), true)
	f.Add("  mtime: 1:2\n", uint32(0), uint32(0), uint32(0), false)
	blob := strings.Repeat("a", 40)
	f.Fuzz(func(t *testing.T, path string, changed, nanos, modified uint32, debug bool) {
		if strings.Contains(path, "\x00") {
			return // no path has one
		}
		entry := indexEntry{tag: tagPlain, mode: "100644", blob: blob, path: path}
		printed := fmt.Sprintf("H 100644 %s 0\t%s\x00", blob, path)
		if debug {
			entry.changed, entry.changedNanos, entry.modified = int64(changed), int64(nanos), int64(modified)
			printed += fmt.Sprintf("  ctime: %d:%d\n  mtime: %d:7\n", changed, nanos, modified)
			printed += "  dev: 1\tino: 2\n  uid: 3\tgid: 4\n  size: 5\tflags: 0\n"
		}
		// The last entry has no times, and must not get those of the one before it.
		last := indexEntry{tag: "S", mode: "120000", blob: blob, path: path + "-link"}
		printed += fmt.Sprintf("S 120000 %s 0\t%s\x00", blob, last.path)
		if got, err := parseEntries(printed); err != nil || !slices.Equal(got, []indexEntry{entry, last}) {
			t.Errorf("%q reads as %+v, %v", printed, got, err)
		}
	})
}

func FuzzACutIndexVouchesForNoStagedFolder(f *testing.F) {
	f.Add("lib", "0123456789\x001 0\n56789", uint16(1000))
	f.Add("TREE\xff\n", "", uint16(40))
	const idSize = 20
	path := filepath.Join(f.TempDir(), "index")
	f.Fuzz(func(t *testing.T, name, id string, length uint16) {
		if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, "/\x00") {
			return
		}
		id = (id + strings.Repeat("\x00", idSize))[:idSize]
		// Something is staged in NAME, and so in the root, but not in NAME/clean or in NAME-other.
		index := "DIRC TREE.go\x00TREEsize" + "\x00-1 2\n" + name + "\x00-1 1\n" + "clean\x001 0\n" + id + name + "-other\x002 0\n" + id
		cut := index[:min(int(length), len(index))]
		if err := os.WriteFile(path, []byte(cut), 0o600); err != nil {
			t.Fatal(err)
		}
		got, want := foldersNotStagedIn(path, idSize), map[string]bool{name + "/clean": true, name + "-other": true}
		for folder := range got {
			if !want[folder] {
				t.Errorf("%q vouches for %q", cut, folder)
			}
		}
		if cut == index && !maps.Equal(got, want) {
			t.Errorf("%q vouches for %v, want %v", index, got, want)
		}
	})
}
