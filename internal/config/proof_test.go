package config_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

const scoped = `shared_inputs: [.nvmrc]
commands:
  install: {run: npm ci, inputs: [package-lock.json]}
  other: {run: make}
  test:
    title: Test
    run: npm test
    dir: web
    env: {CI: "1"}
    needs: [install]
    inputs: [web, "!web/docs"]
    params: {shard: {default: all, description: Which}}
`

// Stored runs and accepted definitions hold these digests. If one changes, an upgrade voids all carried proof.
func TestADefinitionsDigestStaysTheSameAcrossVersions(t *testing.T) {
	c := parse(t, scoped)
	for name, want := range map[string]string{
		"other": "5c76f5fe70cde6a6b88c00fd2bfd58a2f6cc509287dcaf2dc1c4b09cd1362b9a",
		"test":  "d14a2bf1f6fd8f4d4b710186ac7a3b08d02a03ac4322c302b176567134d4b922",
		"none":  "",
	} {
		if got := c.Definition(name); got != want {
			t.Errorf("%s has the digest %s, want %s", name, got, want)
		}
	}
}

func TestADefinitionChangesWithWhatRunsAndNotWithItsWording(t *testing.T) {
	const cosmetic, inputs, work = "nothing", "inputs", "what runs"
	before := parse(t, scoped)
	for _, c := range []struct{ old, new, changes string }{
		{"title: Test", "title: Try", cosmetic},
		{"title: Test", "role: admin", cosmetic},
		{"title: Test", "queue: linux", cosmetic},
		{"title: Test", "timeout: 60m", cosmetic},
		{"description: Which", "enum: [all, one]", cosmetic},
		{"[web, ", "[./web/, ", cosmetic},
		{"run: make", "run: make all", cosmetic},
		{`[web, "!web/docs"]`, `["!web/docs", web]`, inputs},
		{"[.nvmrc]", "[.tool-versions]", inputs},
		{"[package-lock.json]", "[package.json]", inputs},
		{"run: npm test", `run: "true"`, work},
		{"run: npm test", "run: [npm test]", work},
		{"run: npm ci", "run: npm install", work},
		{"dir: web", "dir: api", work},
		{`CI: "1"`, `CI: "0"`, work},
		{"default: all", "default: one", work},
		{"title: Test", "timeout: 1m", work},
		{"title: Test", "secrets: [KEY]", work},
		{"title: Test", "effect: repository_mutation", work},
		{"needs: [install]", "needs: [install, other]", work},
	} {
		after, got := parse(t, strings.Replace(scoped, c.old, c.new, 1)), cosmetic
		switch {
		case !before.RunsTheSame(after, "test"):
			got = work
		case before.InputsDigest("test") != after.InputsDigest("test"):
			got = inputs
		}
		if sameDigest := before.Definition("test") == after.Definition("test"); got != c.changes || sameDigest != (got == cosmetic) {
			t.Errorf("%s changes %s, want %s; same digest: %t", c.new, got, c.changes, sameDigest)
		}
	}
}

func TestEachNeedRunsOnceAndAfterItsOwn(t *testing.T) {
	c := parse(t, `commands:
  test: {run: x, needs: [api, web]}
  web: {run: x, needs: install}
  api: {run: x, needs: [install]}
  install: {run: x, effect: repository_mutation}`)
	var order []string
	for _, command := range c.WithNeeds("test") {
		order = append(order, command.Name)
	}
	if !slices.Equal(order, []string{"install", "api", "web", "test"}) || c.EffectOf("test") != execution.RepositoryMutation {
		t.Errorf("got %q, with the effect %s", order, c.EffectOf("test"))
	}
}

func TestAGateTakesWhatItLeavesOutFromTheTop(t *testing.T) {
	c := parse(t, `commands: {test: {run: x}, lint: {run: x}}
verify: [test, lint]
verify_trust: [ada]
verify_reuse: declared
gates:
  plain:
  release: {verify: test@linux, trust: [ci, server], reuse: exact, definitions: served, max_age: 30d, flaky: refuse}
plan: {gate: release}
tasks: {gate: plain}`)
	for name, want := range map[string]string{
		"":           "[test lint] [ada] from verify_trust, declared",
		c.Tasks.Gate: "[test lint] [ada] from verify_trust, declared",
		c.Plan.Gate:  "[test@linux] [ci server] from gates.release.trust, exact",
	} {
		gate, err := c.Gate(name)
		if got := fmt.Sprintf("%s %s from %s, %s", gate.Verify, gate.Trust, gate.TrustKey(), gate.Reuse); err != nil || got != want {
			t.Errorf("the gate %q is %s (%v), want %s", name, got, err, want)
		}
	}
	release, _ := c.Gate("release")
	if !release.ServedDefinitions || !release.RefuseFlaky || release.MaxAge != 30*24*time.Hour {
		t.Errorf("got %+v", release)
	}
	if release.Trusts(execution.Source("reported"), "server") || !release.Trusts(execution.Source("server"), "ada") {
		t.Error("a source in trust must be matched by the source, and never by an actor's name")
	}
	if _, err := c.Gate("relase"); !fault.Is(err, fault.InvalidInput) || !strings.Contains(fault.From(err).Suggestion, `Did you mean "release"`) {
		t.Errorf("an unknown gate gave %v", err)
	}
	if reuse := parse(t, "").TopGate().Reuse; reuse != config.ReuseWatched {
		t.Errorf("the default reuse is %s", reuse)
	}
}

func TestAMistakeInInputsNeedsOrGatesIsRefusedWithItsLine(t *testing.T) {
	const start = "commands:\n  a: {run: x}\n"
	for rest, want := range map[string]string{
		"  b: {run: x, inputs: [../up]}":                                      ":3: commands.b.inputs[0]",
		"  b: {run: x, inputs: [/.ai/repo]}":                                  ":3: commands.b.inputs[0] reaches into .ai",
		"shared_inputs:\n- a\n- ''":                                           ":5: shared_inputs[1]",
		"  b: {run: x, needs: [c]}":                                           `:3: b needs "c", which is not a declared command`,
		"  b: {run: x, needs: [b]}":                                           ":3: the needs form a cycle: b -> b",
		"  b: {run: x, needs: c}\n  c:\n    run: x\n    needs: [a,\n      b]": ":7: the needs form a cycle: b -> c -> b",
		"  b: {run: x, needs: [c]}\n  c: {run: x, role: admin}":               ":3: b needs c, which has the higher role admin",
		"  b: {run: x, needs: [c]}\n  c: {run: x, params: {p: {}}}":           ":3: b needs c, which has a parameter with no default",
		"verify_reuse: always":                                                `:3: verify_reuse cannot be "always"`,
		"gates: {Merge: {}}":                                                  `:3: "Merge" cannot name a gate`,
		"gates: {merge: {verify: [b]}}":                                       `:3: verify names "b"`,
		"gates:\n  merge:\n    trust:":                                        ":5: gates.merge.trust is empty",
		"gates: {merge: {trust: []}}":                                         ":3: gates.merge.trust is empty",
		"gates: {merge: {max_age: 0d}}":                                       ":3: gates.merge.max_age must be a span",
		"  b: {run: x, approval: }":                                           ":3: commands.b.approval is empty",
		"  b: {run: x, requires: }":                                           ":3: commands.b.requires is empty",
		"  b: {run: x, requires: ''}":                                         ":3: commands.b.requires is empty",
		"verify_reuse:":                                                       ":3: verify_reuse is empty",
		"forge: {gate: }":                                                     ":3: forge.gate is empty",
		"plan: {done: }":                                                      ":3: plan.done is empty",
		"plan: {gate: }":                                                      ":3: plan.gate is empty",
		"tasks: {gate: }":                                                     ":3: tasks.gate is empty",
		"plan: {gate: merge}":                                                 `:3: plan.gate names "merge"`,
		"tasks: {gate: merge}":                                                `:3: tasks.gate names "merge"`,
	} {
		if _, err := config.Parse([]byte(start + rest)); err == nil || !strings.Contains(err.Error(), config.FileName+want) {
			t.Errorf("%q gave %v, want %s", rest, err, want)
		}
	}
}
