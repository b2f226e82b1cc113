package tokens

import (
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// checkJobNames refuses to start with a token that a gate would take for a CI job.
func (k *Keyring) checkJobNames() error {
	for _, name := range k.options.JobNames {
		if taken := k.named(name); len(taken) > 0 {
			return fault.New(fault.InvalidInput, "the CI rule %s has the name of the token %s", name, taken[0].Name).
				Suggest("Rename the rule, or start without it and revoke that token.")
		}
	}
	return nil
}

func (k *Keyring) refuseJobName(name string) error {
	if slices.ContainsFunc(k.options.JobNames, func(job string) bool { return strings.EqualFold(job, name) }) {
		return fault.New(fault.Refused, "%s names a CI rule in the server's identity settings, so it cannot name a token", name).
			Suggest("Choose another name for one of them.")
	}
	return nil
}

// CountGuess counts a refused ID token against its address. It returns the refusal, or after too many an error that says so.
func (k *Keyring) CountGuess(from string, refusal error) error {
	if fault.Is(refusal, fault.Unauthorized) && !k.guesses.allow(from, true, k.options.Now()) {
		return errTooManyGuesses
	}
	return refusal
}
