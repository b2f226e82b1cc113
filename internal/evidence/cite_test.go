package evidence

import (
	"testing"

	"github.com/majordomus/majordomus/internal/execution"
)

func TestOnlyAPassThatStillStandsMayBeCited(t *testing.T) {
	anyCheck, anyAuthor := Terms{AnyCheck: true}, Terms{AnyAuthor: true}
	onlyA := narrowed(`{"only":"a","fast":true}`)
	for name, test := range map[string]struct {
		before, after, waiting runs
		cited                  execution.Execution
		terms                  Terms
		objection              string
	}{
		"a pass":                    {cited: pass(), terms: Terms{Content: ours}},
		"a pass after a failure":    {before: runs{failure()}, cited: pass()},
		"a failure":                 {cited: failure(), after: runs{pass()}, objection: "failed"},
		"a disturbed pass":          {cited: pass(disturbed), terms: anyCheck, objection: "disturbed"},
		"other content":             {cited: pass(on(theirs)), terms: Terms{Content: ours}, objection: "other content"},
		"a later failure":           {cited: pass(), after: runs{failure()}, objection: "since failed"},
		"a later failure, mended":   {cited: pass(), after: runs{failure(), pass()}},
		"a later failure elsewhere": {cited: pass(), after: runs{failure(on(theirs))}},
		"a failing variant":         {before: runs{failure(as("macos"))}, cited: pass(as("linux")), objection: "the variant macos"},
		"a failure that waits":      {cited: pass(), waiting: runs{failure()}, objection: "has not reached the server"},

		"an untrusted pass":                {cited: pass(by("dev")), objection: "verify_trust"},
		"an untrusted failure":             {cited: pass(), after: runs{failure(by("dev"))}},
		"a failure and an untrusted pass":  {cited: pass(), after: runs{failure(), pass(by("dev"))}, objection: "since failed"},
		"any author":                       {cited: pass(by("dev")), terms: anyAuthor},
		"any author, who has since failed": {cited: pass(by("dev")), after: runs{failure(by("dev"))}, terms: anyAuthor, objection: "since failed"},

		"any author, after a trusted failure": {before: runs{failure()}, cited: pass(by("dev")), terms: anyAuthor, objection: "failed on the same content"},
		"any author, after their own failure": {before: runs{failure(by("dev"))}, cited: pass(by("dev")), terms: anyAuthor},

		"an argv as a declared check":     {cited: pass(argv("make")), objection: "not a declared command"},
		"an argv":                         {cited: pass(argv("make")), after: runs{failure(argv("ninja"))}, terms: anyCheck},
		"an argv that has since failed":   {cited: pass(argv("make")), after: runs{failure(argv("make"))}, terms: anyCheck, objection: "since failed"},
		"narrowed as the whole":           {cited: pass(onlyA), objection: "default parameters"},
		"narrowed":                        {cited: pass(onlyA), terms: anyCheck},
		"narrowed after the whole failed": {before: runs{failure()}, cited: pass(onlyA), terms: anyCheck, objection: "the whole of test failed"},
		"narrowed, and a variant failed":  {before: runs{failure(as("macos"))}, cited: pass(onlyA), terms: anyCheck, objection: "the whole of test failed"},
		"narrowed, and the whole waits":   {cited: pass(onlyA), waiting: runs{failure()}, terms: anyCheck, objection: "the whole of test failed"},
		"narrowed, and failed in another order": {
			cited: pass(onlyA), after: runs{failure(narrowed(`{"fast":true,"only":"a"}`))}, terms: anyCheck, objection: "since failed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRecord(t, trustCI)
			r.add(test.before...)
			cited := r.add(test.cited)[0]
			r.add(test.after...)
			objection, err := r.judge(test.waiting...).Cite(cited, test.terms)
			objects(t, objection, err, test.objection)
		})
	}
}

func TestAValidationStandsAsItsNewestTrustedRunOnAnyContent(t *testing.T) {
	first := validating("I1")
	for name, test := range map[string]struct {
		history, waiting runs
		objection        string
	}{
		"no run":                     {},
		"a failure on later content": {history: runs{pass(first), failure(first, on(theirs))}, objection: "failed"},
		"a pass on later content":    {history: runs{failure(first), pass(first, on(theirs))}},
		"another issue's failure":    {history: runs{pass(first), failure(validating("I2"))}, waiting: runs{failure(validating("I2"))}},
		"a failing variant":          {history: runs{failure(first, as("macos")), pass(first)}, objection: "failed"},
		"an untrusted failure":       {history: runs{pass(first), failure(first, by("dev"))}},
		"an untrusted pass":          {history: runs{failure(first), pass(first, by("dev"))}, objection: "failed"},
		"a failure that waits":       {history: runs{pass(first)}, waiting: runs{failure(first, on(theirs))}, objection: "has not reached the server"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRecord(t, trustCI)
			r.add(test.history...)
			objection, err := r.judge(test.waiting...).FailedValidation("I1")
			objects(t, objection, err, test.objection)
		})
	}
}
