package attestation

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/merkle"
)

func unsound(format string, args ...any) error {
	return fault.New(fault.Unmet, "the attestation does not hold: "+format, args...).
		Suggest("Do not rely on it. Have an admin of its server run `majordomus ledger audit`.")
}

// checkClaims checks that a statement agrees with itself, and with the ledger lines that it cites.
func (o *Opened) checkClaims() error {
	p := &o.Predicate
	if !execution.IsObjectID(p.Commit) || !slices.EqualFunc(o.Subject, p.subjects(), Subject.equal) {
		return unsound("its subjects are not its commit, its tree and what its passes wrote")
	}
	if len(p.Checks) == 0 || !slices.EqualFunc(p.Checks, p.Gate.Verify, func(c Check, name string) bool { return c.Name == name }) {
		return unsound("it does not answer each check of a gate")
	}
	for _, check := range p.Checks {
		if err := check.restsOnPasses(p.Content); err != nil {
			return err
		}
	}
	for _, run := range p.Runs() {
		if err := o.checkRun(run); err != nil {
			return err
		}
	}
	for _, accepted := range p.Accepted {
		says := fields{"event": ledgerline.EvidenceAccepted, "actor": accepted.By, "why": accepted.Why, "command": accepted.Command, "digest": accepted.Digest}
		if err := o.checkLine(accepted.ExecutionID, accepted.Ledger, says); err != nil {
			return err
		}
	}
	return nil
}

func (c Check) restsOnPasses(content string) error {
	if len(c.Passes) == 0 {
		return unsound("%s has no pass", c.Name)
	}
	command, variant, _ := strings.Cut(c.Name, "@")
	for _, pass := range c.Passes {
		switch {
		case pass.Command != command || (variant != "" && pass.Variant != variant):
			return unsound("%s is no run of %s", pass.ExecutionID, c.Name)
		case pass.State != execution.Succeeded || pass.Retracted != nil || pass.NotEvidence != "":
			return unsound("%s is no pass", pass.ExecutionID)
		case (pass.Basis == Exact) != (pass.Content == content):
			return unsound("the basis of %s does not fit the content that it ran on", pass.ExecutionID)
		case slices.ContainsFunc(pass.Artifacts, func(a execution.Artifact) bool { return !pass.Wrote(a) }):
			return unsound("%s did not write its artifacts from this content", pass.ExecutionID)
		}
	}
	return nil
}

// Wrote reports whether the pass made an artifact of its record from the attested content.
func (p *Pass) Wrote(artifact execution.Artifact) bool { return p.Basis == Exact && !artifact.LeftOver }

// fields is what a line must say. An empty text is a field that it lacks.
type fields map[string]string

// lineNamesContent is false for a line of the first release, which has no content, variant or source.
func (r *Run) lineNamesContent() bool { return gjson.Get(r.Ledger.Line, "content").Exists() }

func (o *Opened) checkRun(run *Run) error {
	says := fields{
		"event": ledgerline.ExecutionFinished, "capability": "command." + run.Command, "state": string(run.State),
		"head": cmp.Or(run.Commit, ledgerline.NoHead), "actor": run.Actor.Name, "log_sha256": run.LogSHA256,
	}
	if run.lineNamesContent() {
		says["content"] = run.Content
		says["variant"] = run.Variant
		says["source"] = string(run.Source)
	}
	err := o.checkLine(run.ExecutionID, run.Ledger, says)
	if ruling := run.Retracted; err == nil && ruling != nil {
		return o.checkLine(ruling.ExecutionID, ruling.Ledger, fields{"event": ledgerline.EvidenceRetracted, "actor": ruling.By, "why": ruling.Why, "run": run.ExecutionID})
	}
	return err
}

func (o *Opened) checkLine(executionID string, proof merkle.Proof, says fields) error {
	if err := proof.Check(o.Head); err != nil {
		return unsound("the line of %s is not in its ledger: %v", executionID, err)
	}
	if gjson.Get(proof.Line, "execution_id").Str != executionID {
		return unsound("line %d of its ledger is not that of %s", proof.Number, executionID)
	}
	for _, name := range slices.Sorted(maps.Keys(says)) {
		if found := gjson.Get(proof.Line, name).Str; found != says[name] {
			return unsound("it gives %s the %s %.80q, and the ledger %.80q", executionID, name, says[name], found)
		}
	}
	return nil
}
