package plan

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	terms   = "title: T\npriority: p1\nacceptance_criteria: [a]\nvalidation: [v]\nevidence_required: [t]\n"
	begun   = "started_at: 2026-09-01T00:00:00Z\n"
	ended   = "completed_at: 2026-09-02T00:00:00Z\n"
	covered = "evidence:\n  - covers: t\n    command: make\n"
)

func issue(id, more string) string { return "id: " + id + "\nmilestone: M\n" + terms + more }

func folderOf(t *testing.T, files map[string]string) *Folder {
	t.Helper()
	folder := NewFolder(t.TempDir(), ".")
	for name, text := range files {
		save(t, folder, name, text)
	}
	return folder
}

func save(t *testing.T, folder *Folder, name, text string) {
	t.Helper()
	path := filepath.Join(folder.root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func planIn(t *testing.T, folder *Folder) *Plan {
	t.Helper()
	p, err := folder.Plan()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheSealIsTheFormats(t *testing.T) {
	if got := stamps[Start].seal("I0701", "2026-10-15T00:47:59Z"); got != "sha256:99eb30f70d88637fc7b41fc23e82c72345f11931391d44ad63f29205903d7438" {
		t.Error(got)
	}
}

func TestEachFinding(t *testing.T) {
	const a, b, late = "issues/A.yaml", "issues/B.yaml", "2026-10-01T00:00:00Z"
	without := func(key string) string {
		return regexp.MustCompile(`(?m)^`+key+`:.*\n`).ReplaceAllString(issue("A", ""), "")
	}
	for _, test := range []struct {
		name, text string
		want       []string
	}{
		{a, issue("A", ""), nil},
		{a, issue("A", "started_at: "+late+"\nstarted_event: "+stamps[Start].seal("A", late)), nil},
		{a, issue("A", "oops"), []string{"failure unreadable 8"}},
		{a, "", []string{"failure unreadable 1"}},
		{a, issue("A", "# "+strings.Repeat("x", 1<<20)), []string{"failure unreadable 0"}},
		{a, issue("A", "status: DONE"), []string{"failure status_key 8"}},
		{a, issue("A", "colour: red"), []string{"warning unknown_key 8"}},
		{a, issue("Z", ""), []string{"failure id_mismatch 1"}},
		{a, issue("B", ""), []string{"failure id_mismatch 1", "failure duplicate_id 1"}},
		{"project.yaml", "schema_version: 2", []string{"failure schema_version 1"}},
		{a, issue("A", "started_at: "+late), []string{"failure bad_seal 8"}},
		{a, issue("A", begun+"started_event: "+stamps[Start].seal("B", late)), []string{"failure bad_seal 8"}},
		{a, issue("A", ended), []string{"warning uncovered_token 8"}},
		{a, without("acceptance_criteria"), []string{"failure no_acceptance_criteria 0"}},
		{a, without("validation"), []string{"failure no_validation 0"}},
		{a, without("evidence_required"), []string{"warning no_evidence_required 0"}},
		{a, issue("A", "evidence:\n  - covers: t"), []string{"warning bare_evidence 9"}},
		{a, without("title"), []string{"warning no_title 0"}},
		{a, without("priority"), []string{"warning no_priority 0"}},
		{a, without("milestone"), []string{"failure no_milestone 0"}},
		{a, without("milestone") + "milestone: N", []string{"failure unknown_milestone 7"}},
		{"issues/A.yml", issue("A", ""), []string{"warning extension 0"}},
		{a, issue("A", "depends_on: [A]"), []string{"failure self_dependency 8"}},
		{a, issue("A", "depends_on: [Z]"), []string{"failure unknown_dependency 8"}},
		{a, issue("A", "depends_on: [B, B]"), []string{"warning repeated_dependency 8"}},
		{b, issue("B", "depends_on: [C]"), []string{"failure cycle 8 B -> C -> B"}},
		{a, issue("A", "depends_on: [B]\n"+begun), []string{"failure begun_early 8"}},
		{a, issue("A", "scope: [lib/auth]"), []string{"warning scope_overlap 0"}},
		{"milestones/N.yaml", "id: N\n" + terms, []string{"warning empty_milestone 0"}},
	} {
		folder := folderOf(t, map[string]string{"milestones/M.yaml": "id: M\n" + terms, b: issue("B", "scope: [lib]"), "issues/C.yaml": issue("C", "depends_on: [B]")})
		save(t, folder, test.name, test.text)
		validation := planIn(t, folder).Validate()
		var got []string
		for _, finding := range validation.Findings {
			_, cycle, _ := strings.Cut(finding.Message, "form a cycle:")
			got = append(got, fmt.Sprintf("%s %s %d%s", finding.Severity, finding.Code, finding.Line, cycle))
		}
		if valid := test.want == nil || strings.HasPrefix(test.want[0], "warning"); !slices.Equal(got, test.want) || validation.Valid != valid {
			t.Errorf("%.200q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestEditsAreSeenAtOnce(t *testing.T) {
	folder := folderOf(t, map[string]string{"milestones/M.yaml": "id: M\n" + terms + covered, "issues/A.yaml": issue("A", ended+covered)})
	for _, step := range []struct{ text, want string }{
		{issue("B", "depends_on: [A]"), "ACTIVE B"},
		{issue("B", "depends_on: [Z]"), "ACTIVE "}, // of the same size
		{issue("B", "cancelled: true"), "DONE "},
		{issue("B", "<<<<<<< HEAD"), "ACTIVE "}, // what cannot be read is not done
	} {
		save(t, folder, "issues/B.yaml", step.text)
		p := planIn(t, folder)
		if got := string(p.milestones[0].status) + " " + cmp.Or(p.Next().Next, &Summary{}).ID; got != step.want {
			t.Errorf("%q: got %q, want %q", step.text, got, step.want)
		}
	}
}

func TestALinkOutOfTheCheckoutIsNotFollowed(t *testing.T) {
	folder, outside := folderOf(t, map[string]string{"issues/B.yaml": issue("B", "")}), folderOf(t, map[string]string{"A.yaml": issue("A", "")})
	if err := os.Symlink(filepath.Join(outside.root, "A.yaml"), filepath.Join(folder.root, "issues/A.yaml")); err != nil {
		t.Fatal(err)
	}
	if p := planIn(t, folder); len(p.issues) != 1 || len(p.unreadable) != 1 {
		t.Errorf("got %d issues and %v", len(p.issues), p.unreadable)
	}
}
