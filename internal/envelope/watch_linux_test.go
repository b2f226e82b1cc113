package envelope

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

const neighbourVariable = "TEST_NEIGHBOUR_IN"

// With neighbourVariable set, the test binary is another process of ours in that checkout. It answers each line of its input.
func init() {
	root := os.Getenv(neighbourVariable)
	if root == "" {
		return
	}
	ctx, stamper, leave := context.Background(), git.NewStamper(root, os.Args[1]), func() {}
	for orders := bufio.NewScanner(os.Stdin); orders.Scan(); {
		e := In(ctx, stamper)
		switch orders.Text() {
		case "arrive":
			leave = e.occupy()
		case "leave":
			leave()
		}
		start, end := e.span.Start(), e.span.End(ctx, execution.RepositoryMutation)
		_ = json.NewEncoder(os.Stdout).Encode([]any{end.Repository, start.Diagnostics, end.Diagnostics}) // the test misses the line
	}
	os.Exit(0)
}

type neighbour struct {
	t       *testing.T
	process *exec.Cmd
	orders  io.Writer
	answers *bufio.Reader
}

func newNeighbour(t *testing.T, repo *gittest.Repo) *neighbour {
	process := exec.Command(os.Args[0], t.TempDir())
	process.Env = append(os.Environ(), neighbourVariable+"="+repo.Dir)
	orders, err := process.StdinPipe()
	succeeds(t, err)
	answers, err := process.StdoutPipe()
	succeeds(t, err)
	succeeds(t, process.Start())
	n := &neighbour{t, process, orders, bufio.NewReader(answers)}
	t.Cleanup(n.crash)
	return n
}

// do returns the stamp that the neighbour took for the order.
func (n *neighbour) do(order string) string {
	fmt.Fprintln(n.orders, order)
	stamp, err := n.answers.ReadString('\n')
	succeeds(n.t, err)
	return stamp
}

func (n *neighbour) crash() {
	_ = n.process.Process.Kill() // it may be gone already
	_ = n.process.Wait()
}

func succeeds(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func shellIn(t testing.TB, repo *gittest.Repo, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = repo.Dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// newMonorepo returns a repository whose check has the inputs api/.
func newMonorepo(t *testing.T) *gittest.Repo {
	repo := gittest.New(t)
	for _, name := range []string{"api/main.txt", "web/a.txt", "web/b.txt", "README.md", ".ai/plan.md"} {
		repo.Write(name, "one\n")
	}
	repo.Write(".gitignore", "*.log\n")
	repo.Commit("Start")
	return repo
}

// withSubmodules adds the submodule sub, which has the submodule sub/deep.
func withSubmodules(t *testing.T, repo *gittest.Repo) *gittest.Repo {
	add := func(to, inner *gittest.Repo, name string) {
		to.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", inner.Dir, name)
		to.Commit("Add a submodule")
	}
	middle := newMonorepo(t)
	add(middle, newMonorepo(t), "deep")
	add(repo, middle, "sub")
	repo.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "update", "--init", "--recursive")
	return repo
}

func outsideAPI(t testing.TB, e *Envelope) []git.File {
	files, err := e.span.(*git.Span).Files(t.Context())
	succeeds(t, err)
	return slices.DeleteFunc(files, func(file git.File) bool {
		return strings.HasPrefix(file.Path, "api/") || strings.HasPrefix(file.Path, ".git")
	})
}

// watchRun returns what the watch says of a run, and the run's stamp.
func watchRun(t *testing.T, repo *gittest.Repo, run func()) (seen string, _ git.Stamp) {
	e := InFolder(t.Context(), repo.Dir)
	defer e.Close()
	defer e.occupy()()
	stop := e.watchReads(t.Context(), outsideAPI(t, e))
	run()
	opened, whyUnknown := stop()
	return strings.Join(opened, ", ") + whyUnknown, e.span.End(t.Context(), execution.RepositoryMutation)
}

func TestTheWatchNamesTheFilesOfTheContentThatWereOpened(t *testing.T) {
	t.Parallel()
	repo := withSubmodules(t, newMonorepo(t))
	shellIn(t, repo, "echo >web/new.txt; echo >web/build.log; echo two >web/a.txt")
	seen, _ := watchRun(t, repo, func() {
		shellIn(t, repo, "ls -R; cat api/main.txt web/new.txt web/build.log web/a.txt .ai/plan.md sub/.gitignore sub/.ai/plan.md sub/deep/web/b.txt")
	})
	equal(t, "what was seen", seen, "sub/.ai/plan.md, sub/deep/web/b.txt, web/a.txt, web/new.txt")
}

func TestGitOpensNothingInACheckoutThatWasJustMade(t *testing.T) {
	t.Parallel()
	for name, checkOut := range map[string]func(*testing.T, *gittest.Repo) *gittest.Repo{
		"a clone":         func(_ *testing.T, repo *gittest.Repo) *gittest.Repo { return repo.Clone() },
		"with submodules": withSubmodules,
		"a worktree": func(t *testing.T, repo *gittest.Repo) *gittest.Repo {
			worktree := repo.At(t.TempDir())
			repo.Git("worktree", "add", "--detach", worktree.Dir)
			return worktree
		},
		"a copy with old times": func(t *testing.T, repo *gittest.Repo) *gittest.Repo {
			shellIn(t, repo, "touch -t 200001010000 web/*")
			return repo
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := checkOut(t, newMonorepo(t))
			seen, stamp := watchRun(t, repo, func() { shellIn(t, repo, "git status; git describe --always --dirty; git diff") })
			equal(t, "what was seen", seen, "")
			equal(t, "undisturbed", stamp.Repository.Undisturbed, new(true))
			equal(t, "the number of diagnostics", len(stamp.Diagnostics), 0)
		})
	}
}

func TestOurRefreshOfTheIndexIsNotTakenForTheRuns(t *testing.T) {
	t.Parallel()
	repo := newMonorepo(t)
	shellIn(t, repo, "echo two >api/main.txt; git add api; touch web/a.txt")
	// Had the run written the index, this would look like a checkout of the file.
	_, stamp := watchRun(t, repo, func() { shellIn(t, repo, "sleep 0.02; rm api/main.txt; echo two >api/main.txt") })
	equal(t, "undisturbed", stamp.Repository.Undisturbed, new(true))
}

func TestAStashDisturbsAWatchedRun(t *testing.T) {
	t.Parallel()
	repo := newMonorepo(t)
	repo.Write("api/main.txt", "two\n")
	_, stamp := watchRun(t, repo, func() { shellIn(t, repo, "git stash; git stash pop") })
	equal(t, "undisturbed", stamp.Repository.Undisturbed, new(false))
}

const dirtyWeb = "echo two >web/a.txt; echo longer >web/b.txt; echo >web/new.txt; "

func TestOtherStampsOpenNothingAndStayRight(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ before, meanwhile, want string }{
		"a clean checkout":           {},
		"dirty files":                {before: dirtyWeb},
		"staged and edited again":    {before: "echo six >web/a.txt; git add web; " + dirtyWeb},
		"staged and put back":        {before: "echo six >web/a.txt; git add web; echo one >web/a.txt"},
		"to be added":                {before: dirtyWeb + ": >web/empty; git add -N web/new.txt web/empty"},
		"out of the index":           {before: "git rm --cached web/a.txt"},
		"another mode":               {before: dirtyWeb + "chmod +x web/a.txt README.md"},
		"a file for a folder":        {before: "rm -r web; echo >web"},
		"a name that is not text":    {before: `echo >"$(printf 'web/\377\n')"`},
		"dated ahead":                {before: "touch -t 209901010000 web/a.txt; sleep 0.05"},
		"a locked index":             {before: dirtyWeb + "touch README.md .git/index.lock; sleep 0.05"},
		"a split index":              {before: dirtyWeb + "git config core.splitIndex true; git update-index --split-index"},
		"inputs change":              {before: dirtyWeb, meanwhile: "echo two >api/main.txt; echo >api/new.txt"},
		"the index and HEAD change":  {before: dirtyWeb, meanwhile: "echo >api/new.txt; git add api; git update-ref HEAD $(git commit-tree -m New $(git write-tree))"},
		"a file comes to be ignored": {before: dirtyWeb, meanwhile: "echo new.txt >>.gitignore"},
		"a dirty file is written":    {before: dirtyWeb, meanwhile: "echo one >web/a.txt; echo x >web/new.txt", want: "web/a.txt, web/new.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := newMonorepo(t)
			shellIn(t, repo, tc.before)
			server := newNeighbour(t, repo)
			server.do("stamp")
			var warm, cold string
			seen, _ := watchRun(t, repo, func() {
				server.do("stamp")
				shellIn(t, repo, tc.meanwhile)
				warm, cold = server.do("stamp"), newNeighbour(t, repo).do("stamp")
			})
			equal(t, "what was seen", seen, tc.want)
			unaided := newNeighbour(t, repo).do("stamp")
			equal(t, "the stamp of a process that was running", warm, unaided)
			equal(t, "the stamp of a new process", cold, unaided)
			equal(t, "a stamp after the watch", server.do("stamp"), unaided)
		})
	}
}

func TestOtherStampsOpenNoFileThatWasEditedInTheSecondOfItsCommit(t *testing.T) {
	t.Parallel()
	repo := newMonorepo(t)
	shellIn(t, repo, "sleep 1.1; echo two >web/a.txt; git commit -am Edit; echo six >web/a.txt")
	seen, _ := watchRun(t, repo, func() { newNeighbour(t, repo).do("stamp") })
	equal(t, "what was seen", seen, "")
}

func TestOtherStampsOpenNothingInSubmodules(t *testing.T) {
	t.Parallel()
	repo := withSubmodules(t, newMonorepo(t))
	server := newNeighbour(t, repo)
	server.do("stamp")
	seen, _ := watchRun(t, repo, func() { server.do("stamp") })
	equal(t, "what was seen", seen, "")
}

func TestOtherStampsDoNotLookForLFSPointersAgain(t *testing.T) {
	t.Parallel()
	repo := newMonorepo(t)
	shellIn(t, repo, "echo 'web/* filter=lfs' >.gitattributes; sleep 0.05")
	seen, _ := watchRun(t, repo, func() { newNeighbour(t, repo).do("stamp") })
	equal(t, "what was seen", seen, "")
}

func TestStampsThatAreUnderWayDoNotSetOffANewWatch(t *testing.T) {
	t.Parallel()
	repo := newMonorepo(t)
	// The filter holds up a stamp that has SLOW set, just before it reads the file outside the inputs.
	shellIn(t, repo, dirtyWeb+`echo >api/new.txt; echo 'api/new.txt filter=slow' >.gitattributes; mkfifo .git/reached
		git config filter.slow.clean 'if [ -n "$`+neighbourVariable+`" ] && [ -p .git/reached ]; then echo >.git/reached; rm .git/reached; sleep 1.5; fi; cat'`)
	server := newNeighbour(t, repo)
	fmt.Fprintln(server.orders, "stamp")
	shellIn(t, repo, "cat .git/reached")
	seen, _ := watchRun(t, repo, func() { server.do("stamp") })
	equal(t, "what was seen", seen, "")
}

func TestARunBesideAnotherIsNotWatched(t *testing.T) {
	t.Parallel()
	const shared = "another run shared its checkout"
	for name, tc := range map[string]struct {
		before, meanwhile []string
		crash, worktree   bool
		want              string
	}{
		"one that began first":    {before: []string{"arrive"}, meanwhile: []string{"leave"}, want: shared},
		"one that begins later":   {meanwhile: []string{"arrive"}, want: shared},
		"one that comes and goes": {meanwhile: []string{"arrive", "leave"}, want: shared},
		"not one that has ended":  {before: []string{"arrive", "leave"}},
		"not one that crashed":    {before: []string{"arrive"}, crash: true},
		"not another worktree's":  {before: []string{"arrive"}, meanwhile: []string{"leave", "arrive", "leave"}, worktree: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := newMonorepo(t)
			place := repo
			if tc.worktree {
				place = repo.At(t.TempDir())
				repo.Git("worktree", "add", "--detach", place.Dir)
			}
			other := newNeighbour(t, place)
			follow := func(orders []string) {
				for _, order := range orders {
					other.do(order)
				}
			}
			follow(tc.before)
			if tc.crash {
				other.crash()
			}
			seen, _ := watchRun(t, repo, func() { follow(tc.meanwhile) })
			equal(t, "what was seen", seen, tc.want)
			if tc.want == "" {
				left, _ := filepath.Glob(filepath.Join(repo.Dir, ".git/majordomus/runs/*.*"))
				equal(t, "the files left behind", left, nil)
			}
		})
	}
}

func TestARunThatCannotSayThatItHasBegunIsNotWatched(t *testing.T) {
	t.Parallel()
	repo := newMonorepo(t)
	repo.Write(".git/majordomus", "not a folder")
	seen, stamp := watchRun(t, repo, func() {})
	equal(t, "the reason in "+seen, strings.HasPrefix(seen, "another run may have shared its checkout"), true)
	equal(t, "undisturbed", stamp.Repository.Undisturbed, new(true))
}

// BenchmarkWatchReads times all that the watch adds around a run, with every file outside the inputs.
// x-status is that time over the time of a plain `git status`, made in turn with it.
func BenchmarkWatchReads(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count, " files"), func(b *testing.B) {
			repo := gittest.New(b)
			for i := range count {
				repo.Write(fmt.Sprintf("pkg%d/sub%d/file%d.txt", i/1000, i/20, i), "one\n")
			}
			repo.Commit("Start")
			time.Sleep(time.Second) // until then, the files are too new to be trusted by their times
			repo.Git("status")
			e := InFolder(b.Context(), repo.Dir)
			defer e.Close()
			files := outsideAPI(b, e)
			var statuses time.Duration
			for b.Loop() {
				leave := e.occupy()
				if opened, whyUnknown := e.watchReads(b.Context(), files)(); len(opened) > 0 || whyUnknown != "" {
					b.Fatal(opened, whyUnknown)
				}
				leave()
				b.StopTimer()
				began := time.Now()
				repo.Git("status")
				statuses += time.Since(began)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(statuses), "x-status")
		})
	}
}
