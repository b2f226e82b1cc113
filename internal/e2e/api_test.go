package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/executions"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

const sayAndTouch = `
commands:
  say: {run: 'printf %s "$PARAM_TEXT"', params: {text: {type: string, default: hello}}}
  touch:
    effect: repository_mutation
    params: {path: {type: string}}
    run: mkdir -p "$(dirname "$PARAM_PATH")" && echo x >> "$PARAM_PATH"
  fail: {run: exit 3}
`

func TestABadRequestStartsNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, sayAndTouch)
	for body, cause := range map[string]string{
		``:                                "empty",
		`[]`:                              "not a JSON object",
		`capability=command.say`:          "invalid character",
		`{}`:                              "names no capability",
		`{"capability":7}`:                "wrong type",
		`{"capability":"command.say"} {}`: "more follows",
		`{"capability":"command.say","run":"id"}`:                        `unknown field "run"`,
		`{"capability":"command.say","actor":{"name":"x"}}`:              `unknown field "actor"`,
		`{"capability":"command.say","input":{"txet":"x"}}`:              `unknown field "txet"`,
		`{"capability":"command.say","input":{"text":1}}`:                "text must be of type string",
		`{"capability":"command.say","input":[]}`:                        "must be of type object",
		`{"capability":"command.touch"}`:                                 "lacks path",
		`{"capability":"command.say","input":{"text":"` + "\xff" + `"}}`: "UTF-8",
	} {
		if failure := refused(t, p.Do("POST", "/executions", body), 400, "invalid_input"); !strings.Contains(failure.Message, cause) {
			t.Errorf("%s: %q does not say %q", body, failure.Message, cause)
		}
	}
	refused(t, p.Do("POST", "/executions", strings.Repeat(" ", 1<<20+1)), 413, "too_large")
	refused(t, p.Do("POST", "/executions", strings.Repeat("[", 65)), 413, "too_large")
	refused(t, p.Do("POST", "/executions?wait=30", `{"capability":"command.say"}`), 400, "invalid_input")
	equal(t, "suggestion", refused(t, p.Do("POST", "/executions", `{"capability":"say"}`), 404, "not_found").Suggestion, "Try one of: command.say.")
	equal(t, "executions", p.list(""), nil)

	for _, query := range []string{"limit=0", "limit=1001", "limit=x", "state=done", "since=soon", "commit=main", "cursor=x", "comit=a", "path=.", "path=/lib", "path=../lib", "path=a;b", "state=failed&state=queued"} {
		refused(t, p.Do("GET", "/executions?"+query, ""), 400, "invalid_input")
	}
	for _, path := range []string{"/executions/x-1", "/executions/x-1/log", "/executions/x-1/events", "/capabilities/none", "/nowhere"} {
		refused(t, p.Do("GET", path, ""), 404, "not_found")
	}
	refused(t, p.Do("DELETE", "/executions", ""), 405, "invalid_input")
}

func TestAnIdempotencyKeyStartsOneExecution(t *testing.T) {
	t.Parallel()
	p := newProject(t, sayAndTouch)
	const body = `{"capability":"command.say","input":{"text":"a"}}`
	var clients sync.WaitGroup
	for range 10 {
		clients.Go(func() { p.Do("POST", "/executions?wait=1m", body, "Idempotency-Key: k") })
	}
	clients.Wait()
	p.Restart()
	again := p.Do("POST", "/executions", "\ufeff"+body+"\r\n", "Idempotency-Key: k")
	equal(t, "status", again.Status, 200)
	equal(t, "executions", p.list(""), []string{strings.TrimPrefix(again.Header.Get("Location"), "/executions/")})
	refused(t, p.Do("POST", "/executions", `{"capability":"command.say"}`, "Idempotency-Key: k"), 409, "refused")
}

func TestFiltersFindRunsByPathCommitAndTheRest(t *testing.T) {
	t.Parallel()
	p := newProject(t, sayAndTouch)
	first := p.repo.Git("rev-parse", "HEAD")
	auth := p.Run("command.touch", `{"path":"lib/auth/login.go"}`).ID
	author := p.Run("command.touch", `{"path":"lib/author.go"}`).ID
	p.repo.Git("switch", "-qc", "topic")
	second := p.repo.Commit("More")
	failed := decode[execution.Execution](t, p.Do("POST", "/executions?wait=1m", `{"capability":"command.fail"}`,
		"Majordomus-User: Zo%C3%AB", "Majordomus-Task: t-1", "Majordomus-Agent: codex", "Majordomus-Client: mcp").Body)
	equal(t, "actor", failed.Actor, execution.Actor{Kind: "mcp", Name: "Zoë", Agent: "codex"})

	for query, want := range map[string][]string{
		"":                                     {failed.ID, author, auth},
		"path=lib":                             {author, auth},
		"path=./lib/auth/":                     {auth},
		"path=lib/auth/login.go":               {auth},
		"path=li":                              nil,
		"commit=" + strings.ToUpper(first[:7]): {author, auth},
		"commit=" + second:                     {failed.ID},
		"commit=" + second + "&path=lib":       nil,
		"commit=" + first + "&path=lib/auth":   {auth},
		"branch=topic":                         {failed.ID},
		"state=failed":                         {failed.ID},
		"actor=Zo%C3%AB":                       {failed.ID},
		"task=t-1&branch=":                     {failed.ID},
		"capability=fail":                      {failed.ID},
		"capability=command.touch&since=1h":    {author, auth},
		"since=2999-01-01":                     nil,
	} {
		equal(t, query, p.list(query), want)
	}

	equal(t, "a path from the working folder", harness.CLI(t, p.Dir+"/lib", "executions", "list", "--path", "./auth").Stdout[:len(auth)], auth)

	page := decode[execution.List](t, p.Do("GET", "/executions?path=lib&limit=1", "").Body)
	equal(t, "a list's paths", page.Items[0].Repository.ChangedPaths, nil)
	equal(t, "the next page", p.list("path=lib&limit=1&cursor="+page.NextCursor), []string{auth})
}

func TestALookUpIsRecordedOnlyWhenItIsStarted(t *testing.T) {
	t.Parallel()
	p := newProject(t, sayAndTouch)
	status := decode[execution.RepositoryStatus](t, p.Do("GET", "/repository", "").Body)
	equal(t, "executions", p.list(""), nil)
	equal(t, "output", decode[execution.RepositoryStatus](t, succeeded(t, p.Run("repository.status", "")).Output), status)

	said := p.Run("command.say", `{"text":"aaa€€"}`).ID
	for input, want := range map[string]string{`"limit":5`: "aaa", `"offset":3,"limit":5`: "€", `"tail":true,"limit":5`: "€", `"offset":99`: ""} {
		page := decode[executions.LogPage](t, succeeded(t, p.Run("executions.log", fmt.Sprintf(`{"id":%q,%s}`, said, input))).Output)
		equal(t, input, page.Text, want)
		equal(t, input, "aaa€€"[page.Offset:page.NextOffset], want)
	}
}

func TestABrokenConfigTakesOnlyTheCommands(t *testing.T) {
	t.Parallel()
	p := newProject(t, sayAndTouch)
	p.repo.Write("majordomus.yaml", "commands:\n  say:\n    rnu: echo\n")
	list := decode[capability.List](t, p.Do("GET", "/capabilities", "").Body)
	equal(t, "look-ups are listed", slices.ContainsFunc(list.Items, func(d capability.Descriptor) bool { return d.ID == "executions.get" }), true)
	failure := refused(t, p.Do("POST", "/executions", `{"capability":"command.say"}`), 400, "invalid_input")
	equal(t, "the line is named", strings.HasPrefix(failure.Message, "majordomus.yaml:3:"), true)
	equal(t, "problems", list.Problems[0], failure)
	p.repo.Git("mv", "majordomus.yaml", "majordomus.yml")
	equal(t, "a near miss", refused(t, p.Do("GET", "/capabilities/command.say", ""), 400, "invalid_input").Suggestion, "Rename it to majordomus.yaml.")
	p.repo.Write("majordomus.yaml", sayAndTouch)
	succeeded(t, p.Run("command.say", ""))
}

func TestWebPagesAndOtherRepositoriesAreKeptOut(t *testing.T) {
	t.Parallel()
	p := newProject(t, sayAndTouch)
	const body = `{"capability":"command.say"}`
	for _, header := range []string{"Host: shop.example", "Origin: https://shop.example", "Origin: null", "Origin: http://127.0.0.1:1", "Sec-Fetch-Site: cross-site"} {
		refused(t, p.Do("POST", "/executions", body, header), 403, "forbidden")
		refused(t, p.Do("GET", "/executions", "", header), 403, "forbidden")
	}
	other := gittest.New(t)
	other.Write("other", "project")
	other.Commit("Another")
	equal(t, "a call from another repository", harness.CLI(t, other.Dir, "--url", p.URL, "run", "say").Code, 15)
	equal(t, "executions", p.list(""), nil)

	equal(t, "a call from a clone", harness.CLI(t, p.repo.Clone().Dir, "--url", p.URL, "run", "say").Code, 0)
	equal(t, "the Cockpit's own call", p.Do("POST", "/executions", body, "Origin: "+p.URL).Status, 202)
	equal(t, "a link from elsewhere", p.Do("GET", "/cockpit/", "", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document").Status, 200)
}

func TestABrowserIsLedToTheCockpit(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	equal(t, "/", p.Do("GET", "/", "").Header.Get("Location"), "/cockpit/")
	equal(t, "an execution", p.Do("GET", "/executions/x-1", "", "Accept: text/html").Header.Get("Location"), "/cockpit/executions/x-1")
	for path, want := range map[string]string{
		"/cockpit/executions/x-1": `<base href="/cockpit/"`, "/swagger/": `id="swagger-ui"`, "/swagger/swagger-initializer.js": "openapi.json",
		"/swagger/swagger-ui-bundle.js": "SwaggerUIBundle", "/openapi.yaml": "openapi: 3.0", "/majordomus.schema.json": `"shared_inputs"`,
	} {
		equal(t, path, strings.Contains(p.Do("GET", path, "").Body, want), true)
	}
}

func TestLargeAnswersAreZippedForTheCockpitAndPollsSpared(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	plain, small := p.Do("GET", "/capabilities", ""), p.Do("GET", "/capabilities", "", "Majordomus-Client: cockpit", "Accept-Encoding: gzip")
	reader, err := gzip.NewReader(strings.NewReader(small.Body))
	must(t, err)
	unzipped, err := io.ReadAll(reader)
	must(t, err)
	equal(t, "the same text", string(unzipped) == plain.Body, true)
	equal(t, "a poll's status", p.Do("GET", "/plan", "", "If-None-Match: "+p.Do("GET", "/plan", "").Header.Get("ETag")).Status, 304)
}
