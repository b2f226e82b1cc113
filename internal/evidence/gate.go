package evidence

import (
	"fmt"

	"github.com/majordomus/majordomus/internal/config"
)

// applyGate notes whether the check is redefined, and turns a yes into a no where the gate is stricter.
// pass is the run that the yes rests on, or nil if the answer is no already.
func (h *hearing) applyGate(c *Command, pass *decider) error {
	definition, known := h.definition(pass)
	var vetting Vetting
	if known {
		var err error
		if vetting, err = h.Vet(h.name, definition); err != nil {
			return err
		}
	}
	c.Redefined, c.Accepted = vetting.Redefined, vetting.Accepted
	if c.Redefined {
		c.DefinitionDigest = definition.Digest
	}
	switch {
	case h.NeedsServer() != nil:
		c.refuse(Unproven, *h.NeedsServer())
	case c.State == Failed:
	case h.gate.ServedDefinitions && vetting.Redefined && !vetting.Accepted:
		c.refuse(Unproven, h.notAccepted(h.name, definition.Digest))
	case pass == nil:
	case h.gate.ServedDefinitions && (!known || (pass.DefinitionDigest != "" && pass.DefinitionDigest != definition.Digest)):
		c.refuse(Unproven, Objection{
			fmt.Sprintf("%s cannot be shown to have run %s as the served %s defines it", pass.ExecutionID, h.name, config.FileName),
			"If it calls a redefined command, have an admin accept that with `majordomus evidence accept`. Then " + h.howToExec(h.variant),
		})
	case h.gate.RefuseFlaky && c.Flaky:
		c.refuse(Unproven, h.flakyRefused(h.name))
	}
	return nil
}

// definition returns how the subject defines the command. For a bare content, only a run on it can tell.
func (h *hearing) definition(pass *decider) (_ Definition, known bool) {
	if h.subject.Commands != nil {
		return h.subject.Commands[h.name], true
	}
	if pass == nil || pass.DefinitionDigest == "" {
		return Definition{}, false
	}
	return definitionOfRun(pass.DefinitionDigest, pass.AsServed), true
}

// definitionOfRun returns the definition that a run used. Its merge base is unknown, so a
// definition that was the served one when the run ended is treated as that of the merge base.
func definitionOfRun(digest string, asServed bool) Definition {
	if asServed {
		return Definition{Digest: digest, BaseDigest: digest}
	}
	return Definition{Digest: digest}
}

// NeedsServer objects if there is no server and the gate has `trust` or served definitions, which only a server can check.
func (j Judge) NeedsServer() *Objection {
	const remedy = "Start one with `majordomus serve`, or name one with `majordomus login URL`, --url or MAJORDOMUS_URL."
	switch {
	case j.noServer != "" && len(j.gate.Trust) > 0:
		return &Objection{fmt.Sprintf("%s says whose runs count, and %s to vouch for them", j.gate.TrustKey(), j.noServer), remedy}
	case j.noServer != "" && j.gate.ServedDefinitions:
		return &Objection{fmt.Sprintf("the gate %s asks for served definitions, and %s", j.gate.Name, j.noServer), remedy}
	default:
		return nil
	}
}

// Unvouched returns a judge that ignores the gate's `trust` and served definitions.
// Its yes says only that the checks passed.
func (j Judge) Unvouched() Judge {
	j.gate.Trust, j.gate.ServedDefinitions = nil, false
	return j
}

func (j Judge) notAccepted(name, digest string) Objection {
	no := Objection{
		Reason: fmt.Sprintf("%s is redefined, and the gate %s counts only served definitions", name, j.gate.Name),
		Remedy: "Declare it as the served " + config.FileName + " does.",
	}
	if digest != "" {
		no.Remedy = fmt.Sprintf("Have an admin review the change and run `majordomus evidence accept %s --digest %s`.", name, digest)
	}
	return no
}

func (j Judge) flakyRefused(name string) Objection {
	return Objection{
		fmt.Sprintf("%s has both passed and failed, and the gate %s refuses a flaky check", name, j.gate.Name),
		"Mend what makes it flaky. If the failure was not the check's, an admin can withdraw it with `majordomus evidence retract`.",
	}
}
