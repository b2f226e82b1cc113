package e2e

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

const (
	forgeToken = "a-token-that-sets-statuses"
	hookSecret = "a-secret-that-signs-hooks"
)

// mockForge answers as Gitea does, and can be made to fail in ways that the real one cannot.
type mockForge struct {
	*httptest.Server
	posted chan struct{}

	mu sync.Mutex
	// statuses has all that each commit was given, as "state: description".
	statuses map[string][]string
	pulls    []any
	// answer is the status code for each post. Below 300, or with keepsAnyway, the status is kept.
	answer      int
	keepsAnyway bool
	refusals    int
}

func newMockForge(t *testing.T) *mockForge {
	f := &mockForge{posted: make(chan struct{}, 1), statuses: map[string][]string{}, pulls: []any{}, answer: http.StatusCreated}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /api/v1/repos/acme/shop/statuses/{commit}", func(w http.ResponseWriter, r *http.Request) {
		var status struct{ State, Description string }
		_ = json.NewDecoder(r.Body).Decode(&status)
		f.change(func() {
			if commit := r.PathValue("commit"); f.answer < 300 || f.keepsAnyway {
				f.statuses[commit] = append(f.statuses[commit], status.State+": "+status.Description)
			} else {
				f.refusals++
			}
			w.WriteHeader(f.answer)
		})
		offer(f.posted, struct{}{})
	})
	routes.HandleFunc("GET /api/v1/repos/acme/shop/pulls", func(w http.ResponseWriter, r *http.Request) {
		f.change(func() {
			page := []any{}
			if r.URL.Query().Get("page") == "1" {
				page = f.pulls
			}
			_ = json.NewEncoder(w).Encode(page)
		})
	})
	f.Server = httptest.NewServer(routes)
	t.Cleanup(f.Close)
	return f
}

func (f *mockForge) change(edit func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	edit()
}

func (f *mockForge) history(commit string) (all []string) {
	f.change(func() { all = append(all, f.statuses[commit]...) })
	return all
}

// forged is a project whose origin has a forge.
type forged struct {
	*project
	forge  *mockForge
	people *gittest.Repo
}

// forgedChecks fail on a file that says so, and hold while $PIPES/hold-COMMIT is a pipe.
const forgedChecks = `
verify: [test]
gates: {merge: {definitions: served}}
commands:
  test:
    workspace: isolated
    inputs: ["**", "!README.md"]
    run: 'echo ran >> $PIPES/ran; [ ! -e hold ] || read _ < $PIPES/$(cat hold); ! grep -qs broken code && test -z "$FAIL"'
`

func newForged(t *testing.T, settings string, options ...harness.Option) *forged {
	t.Helper()
	f := &forged{forge: newMockForge(t)}
	config := forgedChecks + fmt.Sprintf(
		"forge: {kind: gitea, url: %q, repository: acme/shop, token: SETTER, webhook_secret: SIGNER, gate: merge, %s}\n", f.forge.URL, settings)
	f.project, f.people = newSharedProject(t, config, append(options, harness.Env("SETTER="+forgeToken, "SIGNER="+hookSecret))...)
	return f
}

// shows waits until the newest status of a commit starts with a text.
func (f *forged) shows(commit, want string) {
	f.t.Helper()
	for {
		history := f.forge.history(commit)
		if len(history) > 0 && strings.HasPrefix(history[len(history)-1], want) {
			return
		}
		receive(f.t, fmt.Sprintf("the status %q after %q", want, history), f.forge.posted)
	}
}

// deliver sends a hook, and returns its outcome or its error's code.
func (f *forged) deliver(event, id, secret string, payload map[string]any) string {
	f.t.Helper()
	body, headers := giteaHook(event, id, secret, payload)
	answer := f.Do("POST", "/hooks/forge", body, append(headers, "Authorization: ")...).Body
	return gjson.Get(answer, "outcome").Str + gjson.Get(answer, "error.code").Str
}

// giteaHook signs a payload as Gitea does.
func giteaHook(event, id, secret string, payload map[string]any) (body string, headers []string) {
	if payload["repository"] == nil {
		payload["repository"] = map[string]any{"full_name": "acme/shop"}
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(show(payload))
	return string(show(payload)), []string{"X-Gitea-Event: " + event, "X-Gitea-Delivery: " + id, fmt.Sprintf("X-Gitea-Signature: %x", mac.Sum(nil))}
}

func pushOf(branch, commit string) map[string]any {
	return map[string]any{"ref": "refs/heads/" + branch, "after": commit}
}

// push commits a file to the branch feature, and tells the server.
func (f *forged) push(path, content string) (commit string) {
	f.t.Helper()
	commit = pushFeature(f.people, path, content)
	equal(f.t, "the hook's outcome", f.deliver("push", rand.Text(), hookSecret, pushOf("feature", commit)), "accepted")
	return commit
}

func (f *forged) dev() *laptop {
	return &laptop{Repo: f.people, t: f.t, env: f.laptop(adminToken).env}
}
