package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

func (h *hearing) failedHere(failure store.Verdict) Objection {
	reason := fmt.Sprintf("the latest run of %s on this content failed", label(h.name, failure.Variant))
	for _, run := range h.counted {
		if run.Variant == failure.Variant && run.At.Equal(undated) {
			reason += "; " + run.ExecutionID + " passed, but its reporter's clock cannot show that it came later"
			break
		}
	}
	return Objection{reason, readTheLogThen(failure.ExecutionID, h.howToRun(failure.Variant))}
}

func readTheLogThen(id, clause string) string {
	return fmt.Sprintf("Read `majordomus executions log %s`. Then %s", id, clause)
}

func (h *hearing) failedElsewhere(failure store.Verdict) Objection {
	return Objection{
		fmt.Sprintf("the latest run of %s with the same inputs failed, in %s", label(h.name, failure.Variant), failure.ExecutionID),
		"To get evidence, " + h.howToRun(failure.Variant),
	}
}

func noRunOf(check string) string { return "no run of " + check + " has ended on this content" }

// NothingRan reports whether the lack of any run is all that the reason tells.
func (c *Command) NothingRan() bool { return c.Reason == noRunOf(c.Name) }

// tellOfNoProof refuses a check on which no run decides, and names the nearest miss.
func (h *hearing) tellOfNoProof(c *Command) (err error) {
	no := Objection{noRunOf(h.check), "To get evidence, " + h.howToRun(h.variant)}
	runs := only(h.runs, h.isAskedFor)
	exact := only(runs, h.isExact)
	switch {
	case len(exact) > 0:
		// Evidence that only lacks trust is the nearest miss.
		miss := exact[max(0, slices.IndexFunc(exact, func(run store.Verdict) bool { return run.Passed != nil }))]
		c.Miss = miss.ExecutionID
		var why string
		why, err = h.whyNotCounted(miss)
		no.Reason = fmt.Sprintf("no run of %s on this content counts: %s %s", h.check, miss.ExecutionID, why)
	case len(runs) > 0:
		c.Miss = runs[0].ExecutionID
		var why string
		if why, err = h.whyNotCounted(runs[0]); err == nil {
			err = h.nameReads(c, runs[0])
		}
		no.Reason += fmt.Sprintf(", and %s, which had the same inputs, does not carry: it %s", runs[0].ExecutionID, why)
	case h.policy.Command(h.name) == nil && h.subject.Commands[h.name].Digest == "":
		no.Remedy = "Check the name: the server's " + config.FileName + " does not declare it. " + no.Remedy
	default:
		c.Nearest, err = h.nearestPass()
	}
	c.refuse(Unproven, no)
	return err
}

// whyNotCounted is a clause that follows "it", of a run that does not decide.
func (h *hearing) whyNotCounted(run store.Verdict) (string, error) {
	if run.Passed == nil || run.Retracted {
		row, err := h.rows.Execution(run.ExecutionID)
		if ruling := row.Execution.Retracted; ruling != nil {
			return wasRetracted(*ruling), err
		}
		return WhyNotEvidence(row.Execution), err
	}
	why := cmp.Or(distrust(h.gate, run), h.tooOld(run.At))
	if why == "" && !h.isExact(run) {
		why = h.whyNotCarried(run)
	}
	return cmp.Or(why, "came before a failure that was retracted"), nil
}

// nearestPass returns the latest pass that counts on a commit, whose files git can compare with the subject's.
func (h *hearing) nearestPass() (*Nearest, error) {
	const searched = 10
	passes, err := h.rows.LatestPasses(h.name, searched)
	for _, pass := range only(only(passes, h.trusts), h.isAskedFor) {
		row, err := h.rows.Execution(pass.ExecutionID)
		if err != nil {
			return nil, err
		}
		if stamp := row.Execution.Repository; stamp.Commit != "" && *cmp.Or(stamp.Clean, new(false)) {
			now := h.subject.Commands[h.name].Digest
			return &Nearest{ExecutionID: pass.ExecutionID, Commit: stamp.Commit, DefinitionChanged: now != "" && now != pass.DefinitionDigest}, nil
		}
	}
	return nil, err
}

// howToRun says how to get a pass for a check that has none.
func (h *hearing) howToRun(variant string) string {
	switch {
	case !h.subject.InCheckout || variant != "":
		return h.howToExec(variant)
	case h.gate.Name == "":
		return h.advise("majordomus verify")
	default:
		return h.advise("majordomus verify --gate " + h.gate.Name)
	}
}

// howToExec says how to run a check, even one that has passed.
func (h *hearing) howToExec(variant string) string { return h.advise(execLine(h.name, variant)) }

func execLine(name, variant string) string {
	if variant == "" {
		return "majordomus exec " + name
	}
	return fmt.Sprintf("majordomus exec --variant %s %s", shell.Quote(variant), name)
}

// advise says who must run a command line, or where.
func (h *hearing) advise(line string) string {
	if !h.gate.Trusts(execution.SourceReported, "") {
		isReporter := func(name string) bool { return !slices.Contains(execution.Sources, execution.Source(name)) }
		if !slices.ContainsFunc(h.gate.Trust, isReporter) {
			line = "majordomus run " + h.name // no run in a caller's checkout can count
		}
		return fmt.Sprintf("have it run by one whom %s lists (%s), as with `%s`.", h.gate.TrustKey(), strings.Join(h.gate.Trust, ", "), line)
	}
	return fmt.Sprintf("run `%s` in a checkout with this content.", line)
}

func label(name, variant string) string {
	if variant == "" {
		return name
	}
	return name + "@" + variant
}
