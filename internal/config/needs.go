package config

import (
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
)

func (c *Command) readNeed(v value) (string, error) {
	c.needLines = append(c.needLines, v.line)
	return prose(v)
}

// checkNeeds refuses a need that is unknown, that cannot run unattended or is guarded, that has a higher role, or that leads in a circle.
func (c *Config) checkNeeds() error {
	var trail []string
	checked := map[string]bool{}
	var visit func(*Command) error
	visit = func(command *Command) error {
		if checked[command.Name] {
			return nil
		}
		trail = append(trail, command.Name)
		for i, name := range command.Needs {
			if err := c.checkNeed(command, name, command.needLines[i], trail); err != nil {
				return err
			}
			if err := visit(c.Command(name)); err != nil {
				return err
			}
		}
		trail = trail[:len(trail)-1]
		checked[command.Name] = true
		return nil
	}
	for i := range c.Commands {
		if err := visit(&c.Commands[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) checkNeed(command *Command, name string, line int, trail []string) error {
	need := c.Command(name)
	switch start := slices.Index(trail, name); {
	case need == nil:
		return errorAt(line, "%s needs %.80q, which is not a declared command", command.Name, name).Suggest("%s", c.offerCommand(name))
	case start >= 0:
		return errorAt(line, "the needs form a cycle: %.300s -> %s", strings.Join(trail[start:], " -> "), name).Suggest("Remove one of them.")
	case need.IsGuarded():
		return errorAt(line, "%s needs %s, which has `requires` or `approval`", command.Name, name).Suggest("Start %s by itself: as a need it would run with neither.", name)
	case !command.Role.Covers(need.Role):
		return errorAt(line, "%s needs %s, which has the higher role %s", command.Name, name, need.Role).Suggest("Give %s `role: %s` too.", command.Name, auth.Admin)
	case slices.ContainsFunc(need.Params, func(p Param) bool { return p.Default == nil }):
		return errorAt(line, "%s needs %s, which has a parameter with no default", command.Name, name).Suggest("Give that parameter a default: a need runs with no input.")
	default:
		return nil
	}
}

// NeedsOf returns all that must run before the commands, each once and after its own needs.
func (c *Config) NeedsOf(names ...string) (needs []*Command) {
	seen := map[string]bool{}
	var visit func(*Command)
	visit = func(command *Command) {
		for _, name := range command.Needs {
			if !seen[name] {
				seen[name] = true
				visit(c.Command(name))
				needs = append(needs, c.Command(name))
			}
		}
	}
	for _, name := range names {
		if command := c.Command(name); command != nil {
			visit(command)
		}
	}
	return needs
}

// WithNeeds returns the needs of a declared command, and then the command.
func (c *Config) WithNeeds(name string) []*Command { return append(c.NeedsOf(name), c.Command(name)) }

// EffectOf returns the effect of running a declared command with its needs.
func (c *Config) EffectOf(name string) execution.Effect {
	if slices.ContainsFunc(c.WithNeeds(name), func(one *Command) bool { return one.Effect == execution.RepositoryMutation }) {
		return execution.RepositoryMutation
	}
	return execution.Read
}
