package attest

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/attestation"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/audit"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
)

// maxSetbacks keeps a reporter that fails without end from making an attestation too large to read.
const maxSetbacks = 200

// find refuses a commit that is not verified, and otherwise returns all that the yes rests on, as yet without proofs.
func (m *Module) find(ctx context.Context, gate, commit string) (f attestation.Findings, err error) {
	yes, err := m.Verifier.Establish(ctx, gate, commit)
	if err != nil {
		return f, err
	}
	f = attestation.Findings{Commit: commit, Content: yes.Answer.Content, Gate: gateOf(yes.Judge.Gate()), Warnings: yes.Answer.Diagnostics}
	if f.Tree, err = git.NewBranch(m.Verifier.Root).TreeOf(ctx, commit); err != nil {
		return f, err
	}
	if f.Checks, err = checksOf(yes); err != nil {
		return f, err
	}
	view := m.Store.View(ctx)
	if f.Accepted, err = acceptancesOf(view, yes.Subject); err != nil {
		return f, err
	}
	return f, addSetbacks(view, &f)
}

func gateOf(gate config.Gate) attestation.Gate {
	stood := attestation.Gate{Name: gate.Name, Trust: append([]string{}, gate.Trust...), Reuse: string(gate.Reuse), Definitions: "content", Flaky: "allow"}
	for _, check := range gate.Verify {
		stood.Verify = append(stood.Verify, strings.TrimPrefix(check, "command."))
	}
	if gate.ServedDefinitions {
		stood.Definitions = "served"
	}
	if gate.RefuseFlaky {
		stood.Flaky = "refuse"
	}
	if gate.MaxAge > 0 {
		stood.MaxAge = gate.MaxAge.String()
	}
	return stood
}

func checksOf(yes *verified.Established) (checks []attestation.Check, _ error) {
	for _, judged := range yes.Answer.Commands {
		passes, err := yes.Judge.Passes(yes.Subject, judged.Name)
		if err != nil {
			return nil, err
		}
		check := attestation.Check{
			Name: judged.Name, DefinitionDigest: yes.Subject.Commands[verified.NameOf(judged.Name)].Digest, Redefined: judged.Redefined, Flaky: judged.Flaky,
		}
		for _, pass := range passes {
			check.Passes = append(check.Passes, passOf(pass))
		}
		checks = append(checks, check)
	}
	return checks, nil
}

func passOf(taken evidence.Pass) attestation.Pass {
	x := taken.Run
	pass := attestation.Pass{
		Basis: string(taken.Basis), Run: runOf(x), Setup: x.Setup,
		DefinitionDigest: x.DefinitionDigest, Fingerprint: x.Fingerprint, Watched: x.Watched != nil && *x.Watched,
	}
	for _, artifact := range x.Artifacts {
		if pass.Wrote(artifact) {
			pass.Artifacts = append(pass.Artifacts, artifact)
		} else {
			pass.Unattested = append(pass.Unattested, artifact)
		}
	}
	return pass
}

func runOf(x execution.Execution) attestation.Run {
	command, _ := x.CommandName()
	run := attestation.Run{
		ExecutionID: x.ID, Command: command, Variant: x.Variant, State: x.State, NotEvidence: evidence.WhyNotEvidence(x),
		Actor: x.Actor, Source: x.Source, Worker: x.Worker, Forwarded: x.Forwarded, CI: x.CI, FinishedAt: x.FinishedAt, Tests: x.Tests,
	}
	if stamp := x.Repository; stamp != nil {
		run.Content, run.Commit = stamp.Content, stamp.Commit
	}
	if x.Retracted != nil {
		run.Retracted = &attestation.Ruling{Ruling: *x.Retracted}
	}
	return run
}

// acceptancesOf returns the accepted definitions among all of the content's commands, since a check may need or call any of them.
func acceptancesOf(view store.View, subject evidence.Subject) ([]attestation.Acceptance, error) {
	all := []attestation.Acceptance{}
	for _, name := range slices.Sorted(maps.Keys(subject.Commands)) {
		digest := subject.Commands[name].Digest
		if ruling, err := view.Acceptance(name, digest); err != nil {
			return nil, err
		} else if ruling != nil {
			all = append(all, attestation.Acceptance{Command: name, Digest: digest, Ruling: attestation.Ruling{Ruling: *ruling}})
		}
	}
	return all, nil
}

func addSetbacks(view store.View, f *attestation.Findings) error {
	var carried []string
	for _, pass := range f.Passes() {
		if pass.Basis != attestation.Exact {
			carried = append(carried, pass.Fingerprint)
		}
	}
	ids, total, err := view.Setbacks(f.Content, carried, maxSetbacks)
	if err != nil {
		return err
	}
	f.Setbacks, f.SetbacksOmitted = []attestation.Run{}, total-len(ids)
	for _, id := range ids {
		row, err := view.Execution(id)
		if err != nil {
			return err
		}
		f.Setbacks = append(f.Setbacks, runOf(row.Execution))
	}
	return nil
}

// citedIn returns the executions whose lines must be proven.
func citedIn(f *attestation.Findings) (ids []string) {
	for _, run := range f.Runs() {
		ids = append(ids, run.ExecutionID)
	}
	for _, ruling := range f.Rulings() {
		ids = append(ids, ruling.ExecutionID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func addProofs(f *attestation.Findings, proofs map[string]audit.Proven) {
	for _, run := range f.Runs() {
		run.Ledger, run.LogSHA256 = proofs[run.ExecutionID].Proof, proofs[run.ExecutionID].LogDigest
	}
	for _, ruling := range f.Rulings() {
		ruling.Ledger = proofs[ruling.ExecutionID].Proof
	}
}
