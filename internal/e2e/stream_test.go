package e2e

import (
	"bufio"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/notice"
)

// sse is a stream of server-sent events, read as plainly as curl would.
type sse struct {
	*http.Response
	lines *bufio.Reader
}

func (p *project) stream(path, lastID string) *sse {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.t.Context(), http.MethodGet, p.URL+path, nil)
	must(p.t, err)
	request.Header.Set("Accept", "text/event-stream")
	request.Header.Set("Last-Event-ID", lastID)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // the test's context ends it
	must(p.t, err)
	return &sse{response, bufio.NewReader(response.Body)}
}

// next returns the next message, or false at the end of the stream.
func (s *sse) next() (id, data string, ok bool) {
	for {
		line, err := s.lines.ReadString('\n')
		if err != nil {
			return "", "", false
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "id":
			id = value
		case "data":
			return id, value, true
		}
	}
}

func TestAStreamThatIsDroppedAfterEveryEventLosesAndRepeatsNone(t *testing.T) {
	t.Parallel()
	p := newProject(t, `commands: {talk: {run: 'for i in 1 2 3 4 5; do echo "zażółć $i"; read _ < "$PIPES/go"; done'}}`)
	release := p.latch("go")
	x := p.Start("command.talk", "")
	path := "/executions/" + x.ID + "/events"

	var events []execution.Event
	var log, lastID string
	for len(events) == 0 || !events[len(events)-1].Type.Final() {
		stream := p.stream(path, lastID)
		id, data, ok := stream.next()
		stream.Body.Close()
		equal(t, "a message came", ok, true)
		e := decode[execution.Event](t, data)
		events, log, lastID = append(events, e), log+e.Data.Text, id
		equal(t, "id and sequence", id+" "+id, fmt.Sprint(e.Sequence, len(events)))
		if e.Type == execution.EventLog {
			release()
		}
	}
	equal(t, "log", log, "zażółć 1\nzażółć 2\nzażółć 3\nzażółć 4\nzażółć 5\n")
	equal(t, "the list", decode[execution.EventList](t, p.Do("GET", path, "").Body), execution.EventList{Items: events})
	equal(t, "a page", decode[execution.EventList](t, p.Do("GET", path+"?cursor=2&limit=2", "").Body), execution.EventList{Items: events[2:4], NextCursor: "4"})
	equal(t, "resuming after the end", p.stream(path, lastID).StatusCode, 204)
}

func TestAWatcherThatReadsNothingHoldsUpNoRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, `commands: {loud: {run: 'read _ < "$PIPES/go"; head -c 30000000 /dev/zero | tr "\0" x'}}`)
	release := p.latch("go")
	x := p.Start("command.loud", "")
	stalled := p.stream("/executions/"+x.ID+"/events", "")
	release()
	succeeded(t, p.Wait(x.ID))

	size := 0
	for _, data, ok := stalled.next(); ok; _, data, ok = stalled.next() {
		size += len(decode[execution.Event](t, data).Data.Text)
	}
	equal(t, "what the watcher got in the end", size, 30_000_000)
}

func TestTheServersStreamTellsWhatChangedAndResumes(t *testing.T) {
	t.Parallel()
	p := newProject(t, `commands: {ok: {run: "true"}}`)
	await := func(stream *sse, want notice.Notice) (id string) {
		t.Helper()
		for {
			id, data, ok := stream.next()
			equal(t, "the stream is open", ok, true)
			got := decode[notice.Notice](t, data)
			if got.Sequence = 0; got == want {
				return id
			}
		}
	}
	cursor := await(p.stream("/events", ""), notice.Notice{Topic: notice.Reset})
	x := p.Run("command.ok", "")
	resumed := p.stream("/events", cursor)
	await(resumed, notice.Notice{Topic: notice.Execution, ExecutionID: x.ID, State: execution.Succeeded})
	p.repo.Write("majordomus.yaml", `commands: {other: {run: "true"}}`)
	await(resumed, notice.Notice{Topic: notice.Capabilities})
}
