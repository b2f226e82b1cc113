package git

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

// writeDated writes a file as `cp -p` or an archive would.
func writeDated(t *testing.T, repo *gittest.Repo, name, content string, year int) {
	t.Helper()
	repo.Write(name, content)
	date := time.Date(year, time.March, 1, 0, 0, 0, 0, time.UTC)
	must(t, os.Chtimes(filepath.Join(repo.Dir, name), date, date))
}

// awaitNextSecond returns early in a second, by the coarse clock of files too.
func awaitNextSecond() {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + 50*time.Millisecond)))
}

func TestKeptIndexHidesNoEditThatGitShows(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		setting     []string
		warm, later bool
	}{
		"in the second of the first refresh": {},
		"in the second of a later refresh":   {warm: true},
		"where ctime is not trusted":         {setting: []string{"core.trustctime", "false"}, later: true},
		"where git checks few details":       {setting: []string{"core.checkStat", "minimal"}, later: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := seeded(t)
			if tc.setting != nil {
				repo.Git("config", tc.setting[0], tc.setting[1])
			}
			stamper := stamperFor(t, repo.Dir)
			if tc.warm {
				stamper.Now(t.Context())
				stamper.checkout.index.refreshed = time.Time{}
			}
			awaitNextSecond()
			writeDated(t, repo, "a.txt", "one\n", 1985)
			if tc.later {
				awaitNextSecond()
			}
			stamp := stampRun(t, stamper, writer, func() { writeDated(t, repo, "a.txt", "two\n", 1985) })
			equal(t, "git's own status", repo.Git("--no-optional-locks", "status", "--short"), "M a.txt")
			equal(t, "the changes", changed(stamp), "modified a.txt")
			stamper.checkout.index.refreshed = time.Time{}
			for range 2 { // before and after one more refresh
				equal(t, "clean", shown(stamper.Now(t.Context()).Repository.Clean), "false")
			}
		})
	}
}

func TestRewriteOfASettledFileIsNamed(t *testing.T) {
	t.Parallel()
	for name, meanwhile := range map[string]func(*Stamper){
		"by the end's status": func(*Stamper) {},
		"though another stamp refreshed the index": func(stamper *Stamper) {
			awaitNextSecond()
			stamper.checkout.index.refreshed = time.Time{}
			stamper.Now(t.Context())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := seeded(t)
			awaitNextSecond()
			stamper := stamperFor(t, repo.Dir)
			stamp := stampRun(t, stamper, execution.Read, func() {
				repo.Write("a.txt", "one\n")
				meanwhile(stamper)
			})
			equal(t, "undisturbed", shown(stamp.Repository.Undisturbed), "true")
			equal(t, "the diagnostics", codes(stamp), codeFilesRewritten)
		})
	}
}
