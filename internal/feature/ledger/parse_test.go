package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/majordomus/majordomus/internal/ledgerline"
)

func line(name, payload string) string {
	return `{"ts":"2026-09-03T19:30:12Z","event":"` + name + `","head":"3f2a9c1d","branch":"main","by":"majordomus/0.1.0"` + payload + `}`
}

func TestEachEventHasItsDetail(t *testing.T) {
	for _, c := range []struct{ event, payload, task, detail string }{
		{"task.started", `,"task_id":"t-1","profile":"debugging","owner":"o","scope":"lib/auth docs"`, "t-1", "profile=debugging scope=lib/auth docs"},
		{"task.started", `,"task_id":7,"profile":"routine","scope":["a","b"]`, "7", "profile=routine scope=a b"},
		{"task.checkpoint", `,"task_id":"none","checkpoint_path":"state/checkpoints/c.md"`, "", "c.md"},
		{"task.checkpoint", `,"task_id":null`, "", "(no body)"},
		{"task.handed_over", `,"handover_path":"state/h.md","closed":1`, "", "h.md closed=1"},
		{"task.handed_over", `,"handover_path":"h.md","closed":true`, "", "h.md closed=1"},
		{"task.handed_over", `,"handover_path":"h.md","closed":false`, "", "h.md closed=0"},
		{"task.finished", `,"outcome":"completed","verify":{"command":"make","exit":0,"seconds":1}`, "", "outcome=completed verify_exit=0"},
		{"task.finished", `,"outcome":"partial","verify":null`, "", "outcome=partial"},
		{"task.refused", `,"outcome":"completed","unmet":2,"refused":["a","b"]`, "", "outcome=completed unmet=2"},
		{"task.gate", `,"task":"t-2","event":"again","result":"pass"`, "t-2", "result=pass"},
		{"decision.recorded", `,"decision":"raw` + "\t" + `tab, \"quoted\" \\","decision":"second"`, "", "raw\ttab, \"quoted\" \\"},
		{"decision.recorded", `,"Decision":"other case"`, "", "other case"},
		{"question.opened", `,"question":"Why?"`, "", "Why?"},
		{"question.resolved", `,"question":"Why?","answer":"So."`, "", "Why? -> So."},
		{"plan_done", `,"issue":"I1"`, "", "I1"},
		{"plan_evidence", `,"issue":"I1","covers":"tests","type":"ci"`, "", "I1 covers=tests type=ci"},
		{"projections.updated", `,"policy_sha256":"ab","targets":2`, "", "targets=2"},
		{"ledger.rotated", `,"archived":9,"kept":1,"archive":"a"`, "", "archived=9 kept=1"},
		{"execution.finished", `,"capability":"command.a","state":"failed","exit":3,"changed":0`, "", "command.a failed exit=3 changed=0"},
		{"other", `,"task":"x","n":12345678901234567890,"ok":true,"deep":{"a":1},"n":2`, "", "task=x n=12345678901234567890 ok=true"},
		{"other", `,"long":"` + strings.Repeat("é", 500) + `"`, "", "long=" + strings.Repeat("é", 114) + "…"},
	} {
		item, err := Describe([]byte(line(c.event, c.payload)))
		if err != nil || item.Event != c.event || item.TaskID != c.task || item.Detail != c.detail || item.Commit != "3f2a9c1d" {
			t.Errorf("%s%s: got %+v, %v", c.event, c.payload, item, err)
		}
	}
}

func TestADamagedLineSaysWhy(t *testing.T) {
	for text, reason := range map[string]string{
		line("a", "")[:50]:                "truncated",
		"\x00\x00" + line("a", ""):        "NUL",
		line("a", `,"b":"caf`+"\xe9"+`"`): "not UTF-8",
		line("a", "") + line("a", ""):     "not JSON",
		line("a", `,"b":"`+"\x1b"+`"`):    "not JSON",
		line("a", `,"b":"\`+"\t"+`"`):     "not JSON",
		strings.Repeat("[", 100_000):      "64 levels",
		`"text"`:                          "not a JSON object",
		`{"ts":"2026-09-03","event":7}`:   `no "event"`,
		`{"event":"a"}`:                   `no "ts"`,
		`{"event":"a","ts":1788463812}`:   "not an ISO 8601 time",
		`{"event":"a","ts":"03/09/2026"}`: "not an ISO 8601 time",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%.80q: got %v, want %q", text, err, reason)
		}
	}
}

func readAll(t testing.TB, file io.Reader) (good []string, damaged []ledgerline.Damage) {
	t.Helper()
	for r, err := range records(file, "file") {
		switch {
		case err != nil:
			t.Fatal(err)
		case r.damage != nil:
			damaged = append(damaged, *r.damage)
		default:
			good = append(good, string(r.line.Bytes))
		}
	}
	return good, damaged
}

// randomLine is drawn from few enough parts that equal lines and equal times are common.
func randomLine(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	at := time.Date(2026, 9, 3, 12, 0, random.IntN(4), random.IntN(2)*5e8, time.UTC).In(time.FixedZone("", random.IntN(2)*7200))
	fields := []string{
		fmt.Sprintf(`"ts":%q`, at.Format(time.RFC3339Nano)),
		`"event":` + pick(`"a"`, `"task.started"`),
		pick(`"task_id":"t-1"`, `"task_id" : "t\u002d2"`, `"n":1.10e400`, `"text":"<é😀\n`+"\t"+`>"`),
	}
	if random.IntN(4) == 0 {
		slices.Reverse(fields)
	}
	return "{" + strings.Join(fields, ",") + pick("}", "}", "} ")
}

func TestEveryWayOfSavingAFileGivesTheSameLines(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		lineEnd := []string{"\n", "\r\n", "\r"}[random.IntN(3)]
		var want []string
		var text string
		for range 2 + random.IntN(20) {
			want = append(want, randomLine(random))
			text += want[len(want)-1] + lineEnd + []string{"", "", lineEnd, " \t" + lineEnd}[random.IntN(4)]
		}
		if random.IntN(2) == 0 {
			text = strings.TrimSuffix(text, lineEnd)
		}
		saved := []byte([]string{"", "\ufeff"}[random.IntN(2)] + text)
		if encoding := random.IntN(4); encoding < 2 {
			saved, _ = unicode.UTF16(encoding == 0, unicode.UseBOM).NewEncoder().Bytes(saved)
		}
		if got, damaged := readAll(t, iotest.HalfReader(bytes.NewReader(saved))); !slices.Equal(got, want) || damaged != nil {
			t.Fatalf("seed %d: got %q and %+v from %q", seed, got, damaged, saved)
		}
	}
}

func TestTheLimitOfALineHoldsFromBothSides(t *testing.T) {
	ofSize := func(size int) string { return line("a", strings.Repeat(" ", size-len(line("a", "")))) }
	good, damaged := readAll(t, strings.NewReader("\ufeff"+ofSize(1<<20)+"\r\n"+ofSize(1<<20+1)+"\n\n"+ofSize(9<<20)+"\n"+line("b", "")))
	if len(good) != 2 || len(damaged) != 2 || len(damaged[0].Bytes) != 1<<20+1 ||
		damaged[1].LineNumber != 4 || damaged[1].Size != 9<<20 || len(damaged[1].Bytes) != maxKeptBytes {
		t.Fatalf("%d good, %d damaged", len(good), len(damaged))
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(line("task.finished", `,"outcome":"a`+"\t"+`b","verify":{"exit":1}`) + "\r\n\x00\n" + line("other", `,"a":[1]`)))
	f.Add([]byte("\xff\xfe{\x00}\x00\n\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		good, _ := readAll(t, bytes.NewReader(file))
		for _, text := range good {
			if item, err := Describe([]byte(text)); err != nil || item.Line != text || !json.Valid([]byte(strings.ReplaceAll(text, "\t", " "))) {
				t.Fatalf("%q passed for a good line: %v", text, err)
			}
		}
		if again, damaged := readAll(t, strings.NewReader(strings.Join(good, "\n")+"\n")); !slices.Equal(again, good) || damaged != nil {
			t.Fatalf("%q was read back as %q", good, again)
		}
	})
}
