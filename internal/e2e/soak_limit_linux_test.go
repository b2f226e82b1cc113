package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/fault"
)

const mebibyte = 1 << 20

// padded returns the format with its %s filled so that the whole has a size.
func padded(format string, size int) string {
	return fmt.Sprintf(format, strings.Repeat("x", size-len(format)+len("%s")))
}

func TestSoakEachLimitFromBothSides(t *testing.T) {
	t.Parallel()
	const config = `commands:
  hold: {run: 'echo holding; read _ < $PIPES/go', effect: repository_mutation}
  print: {run: 'yes | head -c $PARAM_BYTES', params: {bytes: {type: integer}}}
`
	p := newPlan(t, config)
	if !harness.Raced() {
		p.limit(unix.RLIMIT_DATA, 768*mebibyte) // threads' stacks count, used or not
	}
	session, issue := p.openSession(), readFile(t, p.repo.Dir, firstIssue)
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	configFits := func(text string) bool {
		p.repo.Write("majordomus.yaml", text)
		defer p.repo.Write("majordomus.yaml", config)
		return p.Do("GET", "/capabilities/command.hold", "").Status == 200
	}
	issueFits := func(text string) bool {
		p.repo.Write(firstIssue, text)
		return p.Do("GET", "/plan/issues/I0001", "").Status == 200
	}
	pingFits := func(message string) bool {
		return strings.Contains(p.exchange(session, message).Body, `"result"`) // a notice that the tools changed may come first
	}
	lineFits := func(line string) bool {
		x := p.Do("POST", "/ledger", `{"ts":"2026-09-03T19:30:12Z","event":"good"}`+"\n"+line+"\n")
		return x.Status == 200 && gjson.Get(x.Body, "output.damaged").Int() == 0
	}
	for name, limit := range map[string]struct {
		most int
		fits func(int) bool
	}{
		"a body": {mebibyte, func(n int) bool {
			return p.Do("POST", "/reports", padded(`{"capability": "exec", "repository": {}, "input": {"a": "%s"}}`, n)).Status == 200
		}},
		"a body's depth": {64, func(n int) bool {
			return p.Do("POST", "/reports", `{"capability": "exec", "repository": {}, "input": {"a": `+nested(n-2)+`}}`).Status == 200
		}},
		"an MCP message": {mebibyte, func(n int) bool {
			return pingFits(padded(`{"jsonrpc": "2.0", "id": 1, "method": "ping", "params": {"a": "%s"}}`, n))
		}},
		"an MCP message's depth": {64, func(n int) bool {
			return pingFits(`{"jsonrpc": "2.0", "id": 2, "method": "ping", "params": {"a": ` + nested(n-2) + `}}`)
		}},
		"a ledger line":         {mebibyte, func(n int) bool { return lineFits(padded(`{"ts":"2026-09-03T19:30:12Z","event":"e","a":"%s"}`, n)) }},
		"a ledger line's depth": {64, func(n int) bool { return lineFits(`{"ts":"2026-09-03T19:30:12Z","event":"e","a":` + nested(n-1) + `}`) }},
		"majordomus.yaml":       {mebibyte, func(n int) bool { return configFits(config + padded("# %s", n-len(config))) }},
		"its depth":             {64, func(n int) bool { return configFits(config + "x-a: " + nested(n-1)) }},
		"a plan file":           {mebibyte, func(n int) bool { return issueFits(issue + padded("# %s", n-len(issue))) }},
		"a plan file's depth":   {64, func(n int) bool { return issueFits(issue + "other: " + nested(n-1)) }},
		"a page":                {1000, func(n int) bool { return p.Do("GET", fmt.Sprint("/executions?limit=", n), "").Status == 200 }},
		"a log": {64 * mebibyte, func(n int) bool {
			x := succeeded(t, p.Run("command.print", fmt.Sprintf(`{"bytes": %d}`, n)))
			return x.LogBytes == int64(n) && strings.Trim(p.Log(x.ID), "y\n") == ""
		}},
	} {
		if within, beyond := limit.fits(limit.most), limit.fits(limit.most+1); !within || beyond {
			t.Errorf("%s: %d is taken: %v; one more is taken: %v", name, limit.most, within, beyond)
		}
	}

	contains(t, p.importBlank(2<<30+1).Body, "too_large", "2 GiB")
	equal(t, "the status of a large import", p.importBlank(int64(sized(16*mebibyte, 2<<30))).Status, 200)

	p.latch("go")
	p.AwaitLog(p.Start("command.hold", "").ID, "holding")
	var starting sync.WaitGroup
	for range 20 {
		starting.Go(func() {
			for range 50 {
				p.Start("command.hold", "")
			}
		})
	}
	starting.Wait()
	contains(t, refused(t, p.Do("POST", "/executions", `{"capability": "command.hold"}`), 429, fault.Busy).Message, "1000")
	if peak := p.PeakMegabytes(); peak > 200 && !harness.Raced() {
		t.Errorf("the server held %d MB", peak)
	}
}

// importBlank imports a ledger of one line, and blank lines up to a size.
func (p *project) importBlank(size int64) harness.Response {
	blank := []byte(strings.Repeat(" ", 64<<10-1) + "\n")
	parts := []io.Reader{strings.NewReader(`{"ts":"2026-09-03T19:30:12Z","event":"large"}` + "\n")}
	for range size/int64(len(blank)) + 1 {
		parts = append(parts, bytes.NewReader(blank))
	}
	request, err := http.NewRequestWithContext(p.t.Context(), http.MethodPost, p.URL+"/ledger", io.LimitReader(io.MultiReader(parts...), size))
	must(p.t, err)
	request.ContentLength = size
	request.Header.Set("Expect", "100-continue")
	response, err := http.DefaultClient.Do(request)
	must(p.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(p.t, err)
	return harness.Response{Status: response.StatusCode, Body: string(body)}
}
