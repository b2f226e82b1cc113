package config

import (
	"strconv"
	"time"
)

// What an advisor has unless it declares otherwise.
const (
	DefaultAdvisorTimeout = 5 * time.Minute
	DefaultCallsPerDay    = 50
)

// Advisor is one entry of `advisors`.
type Advisor struct {
	Name, Adapter string
	// Program is empty for the adapter's usual one.
	Program        string
	Args           []string
	Model          string
	Timeout        time.Duration
	MaxCallsPerDay int
}

func readAdvisor(name string, v value) (Advisor, error) {
	a := Advisor{Name: name, Timeout: DefaultAdvisorTimeout, MaxCallsPerDay: DefaultCallsPerDay}
	if !namePattern.MatchString(name) {
		return a, v.errorf("%.80q cannot name an advisor", name).
			Suggest("Use up to 40 lower-case letters, digits and hyphens, starting with a letter.")
	}
	err := v.fields(
		field{"adapter", into(&a.Adapter, oneOf("codex-exec", "gemini-cli"))},
		field{"program", into(&a.Program, prose)},
		field{"args", into(&a.Args, listOf(text))},
		field{"model", into(&a.Model, prose)},
		field{"timeout", into(&a.Timeout, duration)},
		field{"max_calls_per_day", into(&a.MaxCallsPerDay, count)},
	)
	if err == nil && a.Adapter == "" {
		err = v.errorf("%s has no adapter", v.path).Suggest("Give it `adapter: codex-exec` or `adapter: gemini-cli`.")
	}
	return a, err
}

func count(v value) (int, error) {
	written, err := prose(v)
	if err != nil {
		return 0, err
	}
	n, err := strconv.Atoi(written)
	if err != nil || n < 0 {
		return 0, v.errorf("%s cannot be %.80q", v.path, written).Suggest("Write a whole number, 0 or more.")
	}
	return n, nil
}
