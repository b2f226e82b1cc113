package evidence

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

const gated = trustAll + `gates:
  laptop: {reuse: declared}
  exact: {reuse: exact}
  merge: {trust: [ci]}
  served: {definitions: served}
  fresh: {max_age: 1h}
  steady: {flaky: refuse}
`

var third = strings.Repeat("c", 40)

// scoped is a watched run on other content, with the fingerprint that ours has.
func scoped(x *execution.Execution) {
	x.Repository.Content, x.Watched = theirs, new(true)
	x.Identity = execution.Identity{Fingerprint: "same", InputsDigest: "patterns"}
}

func scopedPass(traits ...trait) execution.Execution {
	return pass(append([]trait{scoped}, traits...)...)
}

func scopedFailure(traits ...trait) execution.Execution {
	return failure(append([]trait{scoped}, traits...)...)
}

func unwatched(x *execution.Execution)     { x.Watched = new(false) }
func otherFiles(x *execution.Execution)    { x.Fingerprint, x.Repository.Content = "other", third }
func otherPatterns(x *execution.Execution) { otherFiles(x); x.InputsDigest = "other" }
func isolated(x *execution.Execution) {
	x.Checkout, x.Revision = "/tmp/run", &execution.Revision{Commit: third}
}
func inCI(x *execution.Execution)     { x.Checkout, x.CI = "/job", &execution.CI{} }
func reading(x *execution.Execution)  { x.UndeclaredReads = []string{"prices.txt"} }
func sweeping(x *execution.Execution) { reading(x); x.UndeclaredCount = 201 }

// retracted has record.play withdraw the run once the whole history has ended.
func retracted(x *execution.Execution) { x.Title = "to be retracted" }

func (r *record) play(history runs) runs {
	r.t.Helper()
	ended := r.add(history...)
	for _, x := range ended {
		if x.Title == "to be retracted" {
			must(r.t, r.db.Write(r.t.Context(), func(tx *store.Tx) error {
				row, err := tx.Execution(x.ID)
				return cmp.Or(err, tx.Retract(row, execution.Ruling{By: "admin", Why: "mistyped", At: execution.At(r.now)}))
			}))
		}
	}
	return ended
}

// question is one row of a table: how a check stands on our content after a history.
type question struct {
	history, waiting runs
	gate, check      string
	// later is how long after the last run it is asked.
	later time.Duration
	// want is the basis of a yes, or a phrase from the reason of a no.
	want string
}

const exact, carried = string(Exact), string(Inputs)

func (q question) putTo(r *record, subject Subject) Command {
	r.t.Helper()
	r.Now = func() time.Time { return r.now.Add(q.later) }
	judge, err := r.judge(q.waiting...).Under(q.gate)
	must(r.t, err)
	answer, err := judge.Checks(subject, []string{cmp.Or(q.check, "test")})
	must(r.t, err)
	got := answer.Commands[0]
	switch yes := q.want == exact || q.want == carried; {
	case answer.Verified != yes || got.Verified != yes || (yes && string(got.Basis) != q.want):
		r.t.Fatalf("want %q, got %+v", q.want, got)
	case !yes:
		objects(r.t, answer.Objection(), nil, q.want)
	}
	return got
}

var ourSubject = Subject{Content: ours, Commands: map[string]Definition{"test": {Fingerprint: "same"}}}

func askEach(t *testing.T, questions map[string]question) {
	for name, q := range questions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRecord(t, gated)
			r.play(q.history)
			q.putTo(r, ourSubject)
		})
	}
}

func TestAPassCarriesToContentWithTheSameInputs(t *testing.T) {
	askEach(t, map[string]question{
		"a watched pass":    {history: runs{scopedPass()}, want: carried},
		"other inputs":      {history: runs{scopedPass(otherFiles)}, want: "no run of test"},
		"another command":   {history: runs{scopedPass(of("command.lint"))}, want: "no run of test"},
		"an unwatched pass": {history: runs{scopedPass(unwatched)}, want: "not watched"},
		"a disturbed pass":  {history: runs{scopedPass(disturbed)}, want: "disturbed"},
		"a narrowed pass":   {history: runs{scopedPass(narrowed(`{"only":"a"}`))}, want: "default parameters"},

		"only the latest decides":         {history: runs{scopedPass(), scopedPass(on(third), unwatched)}, want: "not watched"},
		"an exact pass goes first":        {history: runs{scopedPass(on(ours)), scopedPass(), scopedFailure()}, want: exact},
		"an exact failure goes first":     {history: runs{scopedFailure(on(ours)), scopedPass()}, want: "on this content failed"},
		"a later failure":                 {history: runs{scopedPass(), scopedFailure(on(third))}, want: "same inputs failed"},
		"a failure stands on any content": {history: runs{scopedFailure(on(third)), scopedPass()}, want: "missed something"},
		"that content has passed since":   {history: runs{scopedFailure(), scopedPass()}, want: carried},
		"a failure with other inputs":     {history: runs{scopedPass(), scopedFailure(otherFiles)}, want: carried},
		"a failure waits on disk":         {history: runs{scopedPass()}, waiting: runs{scopedFailure(on(third))}, want: "not reached the server"},

		"its variant":                       {history: runs{scopedPass(as("linux"))}, check: "test@linux", want: carried},
		"another variant":                   {history: runs{scopedPass(as("linux"))}, check: "test@macos", want: "no run of test@macos"},
		"a variant failed":                  {history: runs{scopedFailure(as("macos")), scopedPass(as("linux"))}, check: "test@linux", want: "test@macos"},
		"a variant failed, beside an exact": {history: runs{scopedFailure(as("macos")), scopedPass(on(ours))}, want: "test@macos"},
	})
}

func TestABareContentGetsOnlyExactProof(t *testing.T) {
	r := newRecord(t, gated)
	r.add(scopedPass())
	question{want: "no run of test"}.putTo(r, Subject{Content: ours})
	question{want: exact}.putTo(r, Subject{Content: theirs})
}

func TestAnUndeclaredReadIsRemembered(t *testing.T) {
	const hidden = "a cache may hide"
	askEach(t, map[string]question{
		"it proves its own content": {history: runs{scopedPass(reading, on(ours))}, want: exact},
		"it does not carry":         {history: runs{scopedPass(reading)}, want: "outside its inputs"},
		"not on the inputs' word":   {history: runs{scopedPass(reading, unwatched)}, gate: "laptop", want: "outside its inputs"},

		"in its checkout":             {history: runs{scopedPass(reading, otherFiles), scopedPass()}, want: hidden},
		"against an earlier pass":     {history: runs{scopedPass(), scopedPass(reading, otherFiles)}, want: hidden},
		"of a failure too":            {history: runs{scopedFailure(reading, otherFiles), scopedPass()}, want: hidden},
		"while it waits on disk":      {history: runs{scopedPass()}, waiting: runs{scopedPass(reading, otherFiles)}, want: "not reached the server"},
		"not in another checkout":     {history: runs{scopedPass(reading, in("/other")), scopedPass()}, want: carried},
		"not for another command":     {history: runs{scopedPass(reading, of("command.lint")), scopedPass()}, want: carried},
		"not once inputs changes":     {history: runs{scopedPass(reading, otherPatterns), scopedPass()}, want: carried},
		"not a sweep":                 {history: runs{scopedPass(sweeping), scopedPass()}, want: carried},
		"a sweep still stops its own": {history: runs{scopedPass(sweeping)}, want: "outside its inputs"},

		"of an isolated run, anywhere": {history: runs{scopedPass(reading, isolated, otherFiles), scopedPass()}, want: hidden},
		"however many files that read": {history: runs{scopedPass(sweeping, isolated), scopedPass()}, want: hidden},
		"until that is retracted":      {history: runs{scopedPass(reading, isolated, retracted), scopedPass()}, want: carried},
		"of a job, anywhere":           {history: runs{scopedPass(reading, inCI), scopedPass()}, gate: "merge", want: hidden},
		"not of an untrusted job":      {history: runs{scopedPass(reading, inCI, by("dev")), scopedPass()}, gate: "merge", want: carried},
	})
}

func TestOnlyAPersonsOwnReadsCanBeForgotten(t *testing.T) {
	for name, test := range map[string]struct {
		reader execution.Execution
		caller string
		want   string
	}{
		"one's own":       {scopedPass(reading), "ci", carried},
		"someone else's":  {scopedPass(reading), "dev", "a cache may hide"},
		"an isolated run": {scopedPass(reading, isolated), "ci", "a cache may hide"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRecord(t, gated)
			r.add(test.reader, scopedPass())
			if named := (question{want: "a cache may hide"}).putTo(r, ourSubject).UndeclaredReads; !slices.Equal(named, []string{"prices.txt"}) {
				t.Errorf("the no names %q", named)
			}
			must(t, r.db.Write(t.Context(), func(tx *store.Tx) error {
				_, err := Forget(tx, auth.Caller{Role: auth.Reporter, Actor: execution.Actor{Name: test.caller}}, test.reader.Host, test.reader.Checkout)
				return err
			}))
			question{want: test.want}.putTo(r, ourSubject)
		})
	}
}

func TestEachKeyOfAGateChangesWhatCounts(t *testing.T) {
	askEach(t, map[string]question{
		"declared carries an unwatched pass": {gate: "laptop", history: runs{scopedPass(unwatched)}, want: carried},
		"exact carries nothing":              {gate: "exact", history: runs{scopedPass()}, want: "no run of test"},
		"exact takes an exact pass":          {gate: "exact", history: runs{scopedPass(on(ours))}, want: exact},

		"an untrusted pass":          {gate: "merge", history: runs{scopedPass(by("dev"))}, want: "gates.merge.trust"},
		"an untrusted exact pass":    {gate: "merge", history: runs{scopedPass(), scopedPass(by("dev"), on(ours))}, want: carried},
		"an untrusted failure":       {gate: "merge", history: runs{scopedPass(), scopedFailure(by("dev"))}, want: carried},
		"an untrusted pass since it": {gate: "merge", history: runs{scopedFailure(on(third)), scopedPass(on(third), by("dev")), scopedPass()}, want: "missed something"},

		"a young pass":       {gate: "fresh", history: runs{scopedPass()}, later: 59 * time.Minute, want: carried},
		"an old pass":        {gate: "fresh", history: runs{scopedPass()}, later: 61 * time.Minute, want: "max_age"},
		"an old exact pass":  {gate: "fresh", history: runs{scopedPass(on(ours))}, later: 61 * time.Minute, want: "max_age"},
		"an old failure":     {gate: "fresh", history: runs{scopedFailure(on(ours), as("macos")), scopedPass(on(ours))}, later: 59*time.Minute + time.Second, want: "failed"},
		"no age without one": {history: runs{scopedPass()}, later: 10_000 * time.Hour, want: carried},

		"a steady pass":        {gate: "steady", history: runs{scopedPass()}, want: carried},
		"a flaky pass":         {gate: "steady", history: runs{failure(), pass()}, want: "refuses a flaky check"},
		"a flaky carried pass": {gate: "steady", history: runs{scopedFailure(), scopedPass()}, want: "refuses a flaky check"},
	})
}

func TestARetractedRunSaysNothingAndRevivesNoPass(t *testing.T) {
	askEach(t, map[string]question{
		"a pass":                      {history: runs{pass(retracted)}, want: "retracted by admin (mistyped)"},
		"a carried pass":              {history: runs{scopedPass(retracted)}, want: "retracted"},
		"a pass after a failure":      {history: runs{failure(), pass(retracted)}, want: "failed"},
		"a mistyped variant":          {history: runs{pass(as("linux")), failure(as("linxu"), retracted)}, want: exact},
		"a failure after a pass":      {history: runs{pass(), failure(retracted)}, want: "retracted"},
		"one after a carried pass":    {history: runs{scopedPass(), scopedFailure(on(ours), retracted)}, want: "retracted"},
		"one on a third content":      {history: runs{scopedPass(), scopedFailure(on(third), retracted)}, want: "retracted"},
		"the later of two failures":   {history: runs{failure(), failure(retracted)}, want: "failed"},
		"a pass since, and not flaky": {history: runs{failure(retracted), pass()}, gate: "steady", want: exact},
	})
}

func TestARedefinedCheckIsToldOfAndCountsAsServedOnlyOnceAccepted(t *testing.T) {
	const refused = "counts only served definitions"
	policy, err := newRecord(t, gated).Policy()
	must(t, err)
	for name, test := range map[string]struct {
		Definition
		accepted  string
		redefined bool
		want      string
	}{
		"as served":            {Definition: Definition{Digest: policy.Definition("test"), BaseDigest: "old"}, want: exact},
		"as at its merge base": {Definition: Definition{Digest: "old", BaseDigest: "old"}, want: exact},
		"as neither":           {Definition: Definition{Digest: "weak", BaseDigest: "old"}, redefined: true, want: refused},
		"with no merge base":   {Definition: Definition{Digest: "weak"}, redefined: true, want: refused},
		"accepted":             {Definition: Definition{Digest: "weak"}, accepted: "weak", redefined: true, want: exact},
		"another was accepted": {Definition: Definition{Digest: "weaker"}, accepted: "weak", redefined: true, want: refused},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRecord(t, gated)
			r.add(pass(func(x *execution.Execution) { x.DefinitionDigest = test.Digest }))
			if test.accepted != "" {
				must(t, r.db.Write(t.Context(), func(tx *store.Tx) error { return tx.Accept("test", test.accepted, execution.Ruling{By: "admin"}) }))
			}
			for _, q := range []question{{want: exact}, {gate: "served", want: test.want}} {
				if got := q.putTo(r, Subject{Content: ours, Commands: map[string]Definition{"test": test.Definition}}); got.Redefined != test.redefined {
					t.Errorf("under the gate %q, redefined is %t", q.gate, got.Redefined)
				}
			}
			if test.redefined {
				// Leaving the definitions out is no way round the gate, and neither is naming the served one.
				question{gate: "served", want: test.want}.putTo(r, Subject{Content: ours})
				question{gate: "served", want: "cannot be shown"}.putTo(r, Subject{Content: ours, Commands: map[string]Definition{"test": {Digest: policy.Definition("test")}}})
			}
		})
	}
}
