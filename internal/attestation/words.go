package attestation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
)

// Reading is an attestation in words.
type Reading struct {
	Headline string `json:"headline"`
	// Proven is what the signature and the ledger bear out.
	Proven []string `json:"proven"`
	// Reported is what the server was told, and did not see.
	Reported []string `json:"reported"`
	// Cautions did not stop the yes, and may matter to the reader.
	Cautions []string `json:"cautions"`
}

// Read puts the attestation into words.
func (o *Opened) Read() Reading {
	p := &o.Predicate
	r := Reading{Headline: fmt.Sprintf("commit %s passed %s", p.Commit, p.Gate.title()), Reported: []string{}, Cautions: []string{}}
	r.prove("The key %.12s signed this at %s, for %s. What came later is not in it.", o.KeyID, p.IssuedAt.UTC().Format(time.RFC3339), p.RequestedBy.Name)
	r.prove("The gate asked for %s.", p.Gate.terms())
	for _, check := range p.Checks {
		for _, pass := range check.Passes {
			r.tellOfPass(&pass, o.Head.Size)
		}
		r.tellOfCheck(check, p.Accepted)
	}
	for _, run := range p.Setbacks {
		r.tellOfSetback(&run, p.Content)
	}
	if p.SetbacksOmitted > 0 {
		r.caution("%d more runs failed or were retracted, and are not listed.", p.SetbacksOmitted)
	}
	for _, accepted := range p.Accepted {
		r.caution("%s accepted this commit's definition of %s%s.", accepted.By, accepted.Command, inBrackets(accepted.Why))
	}
	for _, warning := range p.Warnings {
		r.caution("%s", warning.Summary)
	}
	if p.Issuer.Open {
		r.caution("The server asked for no tokens, so each name is only what a caller gave.")
	}
	return r
}

func (r *Reading) prove(format string, args ...any) {
	r.Proven = append(r.Proven, fmt.Sprintf(format, args...))
}

func (r *Reading) report(format string, args ...any) {
	r.Reported = append(r.Reported, fmt.Sprintf(format, args...))
}

func (r *Reading) caution(format string, args ...any) {
	r.Cautions = append(r.Cautions, fmt.Sprintf(format, args...))
}

func (r *Reading) tellOfPass(pass *Pass, ledgerSize int64) {
	where := fmt.Sprintf("%s, ledger line %d of %d", pass.ExecutionID, pass.Ledger.Number, ledgerSize)
	tell := r.prove
	switch {
	case !pass.lineNamesContent():
		tell = r.caution
		r.prove("A run of %s by %s passed in a checkout at %.7s (%s).", pass.Command, pass.Actor.Name, pass.Commit, where)
		r.caution("That %s passed %s, with the source %s, is only the database's word: its line is too old to say.", pass.label(), pass.result(), pass.Source)
	case pass.Source == execution.SourceServer:
		r.prove("The server ran %s, and it passed %s (%s).", pass.label(), pass.result(), where)
	default:
		tell = r.report
		r.prove("%s reported a pass of %s (%s).", pass.reporter(), pass.label(), where)
		r.report("%s says that %s passed %s.", pass.reporter(), pass.label(), pass.result())
	}
	for _, artifact := range pass.Artifacts {
		tell("%s wrote %s, with the SHA-256 %s.", pass.label(), artifact.Path, artifact.SHA256)
	}
	if ci := pass.CI; ci != nil && ci.URL != "" && ci.Signed {
		r.prove("The forge signed that this report came from %s", ci.URL)
	} else if ci != nil && ci.URL != "" {
		r.report("%s ran in %s", pass.label(), ci.URL)
	}
	if pass.Basis != Exact && !pass.Watched {
		r.caution("The carried pass of %s was not watched, so it may have read files outside its inputs.", pass.label())
	}
	if pass.Forwarded {
		r.caution("The report of %s waited on disk, and %s sent it without having run it.", pass.label(), pass.Actor.Name)
	}
	if pass.LogSHA256 == "" {
		r.caution("The ledger has no digest of the record or the log of %s, so its details are only the database's word.", pass.ExecutionID)
	}
	for _, artifact := range pass.Unattested {
		why, _ := pass.WhyUnattested()
		r.caution("%s is not attested: %s.", artifact.Path, why)
	}
}

func (r *Reading) tellOfCheck(check Check, accepted []Acceptance) {
	isAccepted := slices.ContainsFunc(accepted, func(a Acceptance) bool { return a.Digest == check.DefinitionDigest })
	if check.Redefined && !isAccepted {
		r.caution("This commit defines %s otherwise than the server did, and no admin had accepted that.", check.Name)
	}
	if check.Flaky {
		r.caution("%s is flaky: it has both passed and failed.", check.Name)
	}
}

func (r *Reading) tellOfSetback(run *Run, content string) {
	on := "on this content"
	if run.Content != content {
		on = "on other content with the same inputs"
	}
	text := fmt.Sprintf("%s %s %s in %s, by %s.", run.label(), run.State, on, run.ExecutionID, run.Actor.Name)
	if run.NotEvidence != "" {
		text += " That is no evidence: it " + run.NotEvidence + "."
	}
	if run.Retracted != nil {
		text += " " + run.Retracted.By + " retracted it" + inBrackets(run.Retracted.Why) + "."
	}
	r.caution("%s", text)
}

func (r *Run) label() string { return strings.TrimSuffix(r.Command+"@"+r.Variant, "@") }

func (r *Run) reporter() string {
	if r.Source == execution.SourceWorker {
		return "The worker " + cmp.Or(r.Worker, "of "+r.Actor.Name)
	}
	return r.Actor.Name
}

// result returns the words that follow "passed": on what content, and with what tests.
func (p *Pass) result() string {
	text := "on this content"
	if p.Basis != Exact {
		text = "on other content with the same inputs"
	}
	if tests := p.Tests; tests != nil {
		text += fmt.Sprintf(", with the tests at %d passed, %d failed and %d skipped", tests.Passed, tests.Failed, tests.Skipped)
	}
	return text
}

func (g Gate) title() string {
	if g.Name == "" {
		return "the top-level gate"
	}
	return "the gate " + g.Name
}

func (g Gate) terms() string {
	terms := []string{"trust: " + cmp.Or(strings.Join(g.Trust, ", "), "anyone"), "reuse: " + g.Reuse, "definitions: " + g.Definitions, "flaky: " + g.Flaky}
	if g.MaxAge != "" {
		terms = append(terms, "max_age: "+g.MaxAge)
	}
	return strings.Join(g.Verify, ", ") + inBrackets(strings.Join(terms, "; "))
}

func inBrackets(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}
