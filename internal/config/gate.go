package config

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/when"
)

// Reuse says which passes carry to other content with the same inputs.
type Reuse string

// The kinds of reuse.
const (
	ReuseWatched  Reuse = "watched"
	ReuseDeclared Reuse = "declared"
	ReuseExact    Reuse = "exact"
)

// Gate says what must be proven, and by what kind of proof.
type Gate struct {
	// Name is empty for the gate that the top-level keys make.
	Name   string
	Verify []string
	// Trust names the sources and actors whose runs count. Empty is all.
	Trust []string
	Reuse Reuse
	// ServedDefinitions keeps a redefined command from counting until an admin accepts it.
	ServedDefinitions bool
	// MaxAge is how long a pass counts. Zero is for ever.
	MaxAge      time.Duration
	RefuseFlaky bool

	// ownTrust says that Trust does not come from verify_trust.
	ownTrust bool
}

// TopGate returns the gate that the top-level keys make.
func (c *Config) TopGate() Gate {
	return Gate{Verify: c.Verify, Trust: c.VerifyTrust, Reuse: cmp.Or(c.VerifyReuse, ReuseWatched)}
}

// Gate returns the gate with a name, or with "" that of the top-level keys.
func (c *Config) Gate(name string) (Gate, error) {
	if name == "" {
		return c.TopGate(), nil
	}
	if i := slices.IndexFunc(c.Gates, func(g Gate) bool { return g.Name == name }); i >= 0 {
		return c.Gates[i], nil
	}
	return Gate{}, fault.New(fault.InvalidInput, "%s has no gate %.80q", FileName, name).Suggest("%s", c.offerGate(name))
}

// GateNames returns those of the declared gates, in the file's order.
func (c *Config) GateNames() []string {
	names := make([]string, len(c.Gates))
	for i, gate := range c.Gates {
		names[i] = gate.Name
	}
	return names
}

func (c *Config) offerGate(name string) string {
	if len(c.Gates) == 0 {
		return "Declare it under `gates`."
	}
	return offer(name, "Declared gates", c.GateNames())
}

// Trusts reports whether the gate lets a run count.
func (g Gate) Trusts(source execution.Source, actor string) bool {
	return len(g.Trust) == 0 || slices.ContainsFunc(g.Trust, func(trusted string) bool {
		// A local user may be called "server", and is not thereby the server.
		if named := execution.Source(strings.ToLower(trusted)); slices.Contains(execution.Sources, named) {
			return named == source
		}
		return strings.EqualFold(trusted, actor)
	})
}

// TrustKey names the key that Trust was read from.
func (g Gate) TrustKey() string {
	if g.ownTrust {
		return "gates." + g.Name + ".trust"
	}
	return "verify_trust"
}

func (c *Config) readGate(name string, v value) (Gate, error) {
	gate := c.TopGate()
	gate.Name = name
	if !IsName(name) {
		return gate, v.errorf("%.80q cannot name a gate", name).Suggest("Use up to 40 lower-case letters, digits and hyphens, starting with a letter.")
	}
	var trust []string
	var definitions, flaky string
	err := cmp.Or(refuseEmpty(v, "verify", "trust", "reuse", "definitions", "max_age", "flaky"), v.fields(
		field{"verify", into(&gate.Verify, listOf(c.readCheck))},
		field{"trust", into(&trust, readTrust)},
		field{"reuse", into(&gate.Reuse, readReuse)},
		field{"definitions", into(&definitions, oneOf("content", "served"))},
		field{"max_age", into(&gate.MaxAge, readAge)},
		field{"flaky", into(&flaky, oneOf("allow", "refuse"))},
	))
	gate.ownTrust = trust != nil
	if gate.ownTrust {
		gate.Trust = trust
	}
	gate.ServedDefinitions, gate.RefuseFlaky = definitions == "served", flaky == "refuse"
	return gate, err
}

func errEmpty(v value) error {
	return v.errorf("%s is empty", v.path).Suggest("Give it a value, or leave it out to get the default.")
}

// refuseEmpty refuses any of the keys that has no value. Such a key usually counts as absent, which here would loosen a policy.
func refuseEmpty(v value, keys ...string) error {
	for _, e := range v.entries {
		if e.value.kind == null && slices.Contains(keys, strings.ToLower(e.key)) {
			return errEmpty(v.child(e))
		}
	}
	return nil
}

var readReuse = oneOf(ReuseWatched, ReuseDeclared, ReuseExact)

func readTrust(v value) ([]string, error) {
	names, err := listOf(text)(v)
	if err == nil && len(names) == 0 {
		return nil, v.errorf("%s is empty, so no run could count", v.path).Suggest("List sources or token names, or leave it out to count every run.")
	}
	return names, err
}

func readAge(v value) (time.Duration, error) {
	written, err := text(v)
	age, ok := when.Span(strings.ReplaceAll(written, " ", ""))
	if err == nil && (!ok || age == 0) {
		err = v.errorf("%s must be a span of time above zero, not %.80q", v.path, written).Suggest("Write it like 12h, 30d or 2w.")
	}
	return age, err
}

func (c *Config) readGateName(v value) (string, error) {
	name, err := prose(v)
	if err == nil && !slices.Contains(c.GateNames(), name) {
		err = v.errorf("%s names %.80q, which is not a declared gate", v.path, name).Suggest("%s", c.offerGate(name))
	}
	return name, err
}
