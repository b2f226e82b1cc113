// Package config reads majordomus.yaml.
package config

import (
	"slices"
	"strings"
	"sync"

	"github.com/majordomus/majordomus/internal/text/glob"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/text/decode"
)

// FileName is the file's name at the root of a repository.
const FileName = "majordomus.yaml"

// Config is a majordomus.yaml that has passed every check, with its defaults
// filled in. It is shared, so it must not be changed.
type Config struct {
	// Text is what it was read from, in UTF-8.
	Text string
	// Verify names the commands that prove a content, each as name or name@variant.
	Verify []string
	// VerifyTrust names the sources and actors whose runs count. Empty is all.
	VerifyTrust []string
	// VerifyReuse is empty unless the file sets it.
	VerifyReuse Reuse
	// SharedInputs belong to every command that has inputs.
	SharedInputs []glob.Pattern
	// Gates have their defaults filled in from the three keys above.
	Gates []Gate
	// Commands are in the file's order.
	Commands []Command
	// Advisors are in the file's order.
	Advisors []Advisor
	// Skills is nil until an agent is set.
	Skills  *Skills
	Records Records
	Plan    Plan
	Tasks   Tasks
	// Forge is nil unless commits get statuses.
	Forge  *Forge
	Notify []Receiver

	byName map[string]*Command
	// definitions has the digests that were asked for, by name.
	definitions sync.Map
}

// IsBlank reports whether the file is missing or empty.
func (c *Config) IsBlank() bool { return strings.TrimSpace(c.Text) == "" }

// Command returns the command with the name, or nil.
func (c *Config) Command(name string) *Command { return c.byName[name] }

// HasInputs reports whether any command declares inputs.
func (c *Config) HasInputs() bool {
	return slices.ContainsFunc(c.Commands, func(command Command) bool { return len(command.Inputs) > 0 })
}

// Parse reads the text of a majordomus.yaml. Its error names the line of the
// first mistake.
func Parse(data []byte) (*Config, error) {
	root, err := parseYAML(data)
	if err != nil {
		return nil, err
	}
	// As in Compose, keys that start with "x-" are free to hold anchors.
	root.entries = slices.DeleteFunc(root.entries, func(e entry) bool { return strings.HasPrefix(strings.ToLower(e.key), "x-") })

	// Elsewhere a key with no value is as good as absent. Here that would trust everyone.
	for _, e := range root.entries {
		if strings.EqualFold(e.key, "verify_trust") && e.value.kind == null {
			_, err := readTrust(value{node: root}.child(e))
			return nil, err
		}
	}
	if err := refuseEmpty(value{node: root}, "verify_reuse"); err != nil {
		return nil, err
	}
	c := &Config{}
	c.Text, _ = decode.Text(data) // parseYAML has decoded it once
	err = value{node: root}.fields(
		field{"commands", c.readCommands},
		field{"shared_inputs", into(&c.SharedInputs, listOf(readInput))},
		field{"verify", into(&c.Verify, listOf(c.readCheck))},
		field{"verify_trust", into(&c.VerifyTrust, readTrust)},
		field{"verify_reuse", into(&c.VerifyReuse, readReuse)},
		field{"gates", into(&c.Gates, named(c.readGate))},
		field{"advisors", into(&c.Advisors, named(readAdvisor))},
		field{"skills", into(&c.Skills, readSkills)},
		field{"records", into(&c.Records, readRecords)},
		field{"plan", into(&c.Plan, c.readPlan)},
		field{"tasks", into(&c.Tasks, c.readTasks)},
		field{"forge", into(&c.Forge, c.readForge)},
		field{"notify", into(&c.Notify, listOf(c.readReceiver))},
	)
	if err == nil {
		err = c.checkRequires()
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Config) readCommands(v value) (err error) {
	if c.Commands, err = named(readCommand)(v); err != nil {
		return err
	}
	c.byName = make(map[string]*Command, len(c.Commands))
	for i := range c.Commands {
		c.byName[c.Commands[i].Name] = &c.Commands[i]
	}
	return c.checkNeeds()
}

func (c *Config) readCheck(v value) (string, error) {
	check, err := text(v)
	if err != nil {
		return "", err
	}
	name, variant, hasVariant := strings.Cut(check, "@")
	if hasVariant && !execution.IsVariant(variant) {
		return "", v.errorf("%.80q in verify has no proper variant after its @", check).Suggest("Write it like test@linux.")
	}
	if c.Command(name) != nil {
		return check, nil
	}
	return "", v.errorf("verify names %.80q, which is not a declared command", name).Suggest("%s", c.offerCommand(name))
}

func (c *Config) offerCommand(name string) string {
	if len(c.Commands) == 0 {
		return "Declare it under `commands`."
	}
	declared := make([]string, len(c.Commands))
	for i, command := range c.Commands {
		declared[i] = command.Name
	}
	return offer(name, "Declared commands", declared)
}
