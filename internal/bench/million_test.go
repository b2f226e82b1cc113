package bench

import (
	"bufio"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git/gittest"
	"github.com/majordomus/majordomus/internal/store"
)

const seeded = 10_000

func seededID(batch, i int) string {
	return fmt.Sprintf("x-20260903T193012Z-%08x", uint32(batch*seeded+i)*2654435761)
}

// seed stores finished executions as a server does, and then copies them, further back in time, until there are batches of them.
func seed(b *testing.B, batches int) *gittest.Repo {
	repo := gittest.New(b)
	repo.Write("majordomus.yaml", "verify: [test]\ncommands: {test: {run: 'true'}}")
	repo.Commit("Open the shop")
	if batches == 0 {
		return repo
	}
	data := filepath.Join(repo.Dir, ".git", "majordomus")
	s, err := store.Open(b.Context(), data)
	must(b, err)
	must(b, s.Write(b.Context(), func(tx *store.Tx) (err error) {
		for i := 0; i < seeded && err == nil; i++ {
			err = storeRun(tx, i)
		}
		return err
	}))
	must(b, s.Close())

	db, err := sql.Open("sqlite3", filepath.Join(data, store.FileName)+"?_synchronous=OFF&_cache_size=-500000")
	must(b, err)
	defer db.Close()
	_, err = db.ExecContext(b.Context(), fmt.Sprintf(`
		CREATE TEMP TABLE copies AS SELECT value AS batch, value * 86400000000 AS back FROM json_each('%s');
		CREATE TEMP TABLE numbered AS SELECT row_number() OVER (ORDER BY position) - 1 AS i, * FROM executions;
		INSERT INTO executions SELECT position - back, printf('%%.19s%%08x', id, (batch * %d + i) * 2654435761 %% 4294967296) AS copy, created_at - back,
			capability, state, actor, branch, task_id, parent_id, NULL, last_sequence, admission, record, changed_paths FROM copies, numbered ORDER BY 1;
		INSERT INTO execution_terms SELECT kind, iif(kind = 'commit', printf('%%02x', batch) || substr(term, 3), term), position - back FROM copies, execution_terms ORDER BY 1, 2, 3;
		INSERT INTO events SELECT position - back, sequence, timestamp - back, type, stream, log_end, data FROM copies, events ORDER BY 1, 2;`,
		numbersBelow(batches), seeded))
	must(b, err)
	return repo
}

func numbersBelow(limit int) []byte {
	numbers := []int{}
	for n := 1; n < limit; n++ {
		numbers = append(numbers, n)
	}
	text, _ := json.Marshal(numbers)
	return text
}

func storeRun(tx *store.Tx, i int) error {
	at, id := execution.At(time.Now().Add(time.Duration(i-seeded)*time.Second)), fmt.Sprintf("00%.19x", sha256.Sum256([]byte{byte(i / 100)}))
	row, err := tx.InsertExecution(execution.Execution{
		ID: seededID(0, i), Capability: fmt.Sprint("command.job", i%10), Title: "Run the tests", Effect: execution.RepositoryMutation, Source: execution.SourceServer,
		Actor: execution.Actor{Kind: execution.ViaCLI, Name: fmt.Sprint("user", i%20)}, Host: "build-1", Checkout: "/srv/shop", TaskID: fmt.Sprint("t-", i%100),
		Input: json.RawMessage("{}"), Steps: []execution.Step{}, Diagnostics: []execution.Diagnostic{}, CreatedAt: at,
	}, store.Admission{})
	if err != nil {
		return err
	}
	start := execution.Repository{Name: "shop", ID: id, Branch: fmt.Sprint("branch", i%30), Commit: id, Subject: "Add the till up", Clean: new(true), Tree: id, Content: id}
	end := start
	end.Undisturbed, end.EndCommit, end.EndTree, end.ChangedCount = new(true), id, id, new(1)
	end.ChangedPaths = []execution.ChangedPath{{Path: fmt.Sprintf("lib%d/file%d.go", i%50, i), Change: execution.Modified}}
	_, err = tx.Advance(row,
		execution.Event{Type: execution.EventStarted, Timestamp: at, Data: execution.EventData{Repository: &start}},
		execution.Event{Type: execution.EventStepStarted, Timestamp: at, Data: execution.EventData{Step: &execution.Step{Name: "test", State: execution.Running, StartedAt: at}}},
		execution.Event{Type: execution.EventCompleted, Timestamp: at, Data: execution.EventData{Repository: &end, Output: json.RawMessage(`{"exit_code":0}`)}})
	return err
}

// hammer returns a function that makes 4,000 requests over eight connections, with as little work of its own as it can.
func hammer(b *testing.B, server *harness.Server, path func() string) func() {
	return func() {
		var clients sync.WaitGroup
		for range 8 {
			clients.Go(func() {
				connection, err := new(net.Dialer).DialContext(b.Context(), "tcp", strings.TrimPrefix(server.URL, "http://"))
				if err != nil {
					b.Error(err)
					return
				}
				defer connection.Close()
				reader := bufio.NewReader(connection)
				for range 500 {
					fmt.Fprintf(connection, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", path())
					response, err := http.ReadResponse(reader, nil)
					if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
						b.Error(response, err)
						return
					}
				}
			})
		}
		clients.Wait()
	}
}

func BenchmarkMillionExecutions(b *testing.B) {
	const batches = 100
	many, few, empty := harness.Serve(b, seed(b, batches).Dir), harness.Serve(b, seed(b, 1).Dir), harness.Serve(b, seed(b, 0).Dir)
	belowMegabytes(b, 25, "an idle server's own memory", many.OwnMegabytes())
	report(b, "the same with the pages of its binary: %d MB", many.Megabytes())

	// With the file in the system's cache, it is the server that is measured, and not the disk.
	command(b, many.Dir, "cat", filepath.Join(".git", "majordomus", store.FileName))
	recent := succeed(b, many.Run("command.test", "")).ID
	times := medians(11,
		hammer(b, many, func() string { return "/healthz" }),
		hammer(b, many, func() string { return "/executions/" + recent }),
		hammer(b, many, func() string { return "/executions/" + seededID(rand.IntN(batches), rand.IntN(seeded)) }))
	atMost(b, 1/0.6, "4,000 times a recent execution / as many /healthz", times[1], times[0])
	atMost(b, 3, "4,000 random executions / as many /healthz", times[2], times[0])

	commit := fmt.Sprintf("00%.4x", sha256.Sum256([]byte{7}))
	for _, filter := range []string{"", "capability=command.job3", "state=succeeded", "state=failed", "actor=user3", "task=t-3", "branch=branch3", "since=400d", "commit=" + commit, "path=lib3", "path=none"} {
		page := func(server *harness.Server) func() {
			return func() {
				if body := server.Do("GET", "/executions?"+filter, "").Body; !strings.Contains(body, "next_cursor") && !strings.HasSuffix(filter, "failed") && !strings.HasSuffix(filter, "none") {
					b.Fatalf("%s: %.300s", filter, body)
				}
			}
		}
		times := medians(101, page(many), page(few))
		atMost(b, 1.5, "the first page of ?"+filter+" at a million / at 10,000", times[0], times[1])
	}

	succeed(b, empty.Run("command.test", ""))
	for _, line := range []string{"executions list", "history", "tasks list", "verified", "capabilities", "plan list", "decision list", "question list"} {
		cli := func(server *harness.Server) func() {
			return func() { command(b, server.Dir, append([]string{harness.Binary()}, strings.Fields(line)...)...) }
		}
		times := medians(31, cli(many), cli(empty))
		atMost(b, 1.5, "`"+line+"` at a million / at one", times[0], times[1])
	}
	restart := func(server *harness.Server) func() { return server.Restart }
	times = medians(21, restart(many), restart(empty))
	atMost(b, 1.5, "a stop and a start at a million / at one", times[0], times[1])
}
