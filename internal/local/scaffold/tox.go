package scaffold

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

var (
	toxSection = lazyregexp.New(`(?m)^\[(.*)\][ \t]*$`)
	toxSetting = lazyregexp.New(`(?m)^(commands|description)[ \t]*=(.*(?:\n(?:[ \t].*)?$)*)`)
	toxComment = lazyregexp.New(`(?m)^[ \t]*[;#].*\n`)
	// toxCondition keeps a command for some environments only, as in `tests: pytest`.
	toxCondition = lazyregexp.New(`(?m)^\s*[\w.!{}-]+(, ?[\w.!{}-]+)*:\s`)
	toxReference = lazyregexp.New(`\{\[([^\]]+)\]commands\}`)
	toxCall      = lazyregexp.New(`^tox (?:run )?-e (\S+)`)
)

// toxTests is tox's name for its base environment under the Python at hand.
const toxTests = "py"

type toxEnvironment struct {
	Description string
	Commands    []any
}

// toxSettings are tox.toml, or [tool.tox] of pyproject.toml.
type toxSettings struct {
	Base   toxEnvironment `toml:"env_run_base"`
	Env    map[string]toxEnvironment
	Legacy string `toml:"legacy_tox_ini"`
}

func findTox(t tree, project pyproject) ([]*draft, error) {
	file, targets := pythonManifest, project.Tool.Tox.targets()
	var err error
	var text string
	switch {
	case t.hasFile("tox.ini"):
		file = "tox.ini"
		text, err = t.read(file)
		targets = toxTargets(text)
	case len(targets) == 0 && t.hasFile("tox.toml"):
		file = "tox.toml"
		text, err = t.read(file)
		var settings toxSettings
		_ = toml.Unmarshal([]byte(text), &settings) // one that gives no command is reported as passed over
		targets = settings.targets()
	}
	command := "tox -e"
	if project.uses("tox") && project.manager != "" {
		command = project.launcher("tox") + command
	}
	drafts := runner{command: command, calls: toxCall, targets: targets}.drafts()
	for i := range drafts {
		if drafts[i].name == toxTests {
			drafts[i].name = "test"
		}
	}
	return from(file, drafts), err
}

func toxTargets(ini string) (targets []*target) {
	ini = toxComment.ReplaceAllString(continuedLine.ReplaceAllString(ini, " "), "")
	bodies := toxSection.Split(ini, -1)[1:] // less the text before the first section
	sections := toxSection.FindAllStringSubmatch(ini, -1)
	commands, descriptions := map[string]string{}, map[string]string{}
	settings := map[string]map[string]string{"commands": commands, "description": descriptions}
	for i, section := range sections {
		for _, setting := range toxSetting.FindAllStringSubmatch(bodies[i], -1) {
			settings[setting[1]][section[1]] = strings.TrimSpace(setting[2])
		}
	}
	for _, section := range sections {
		name, isNamed := strings.CutPrefix(section[1], "testenv:")
		if !isNamed && name != "testenv" {
			continue
		}
		title, _, _ := strings.Cut(descriptions[section[1]], "\n")
		one := &target{name: name, title: title, script: readScript(commands[section[1]])}
		lines := toxCommands(commands, section[1], map[string]bool{})
		one.idle = !slices.ContainsFunc(lines, func(line string) bool { return toxRuns(line, name) })
		// One that only starts make's targets would repeat them.
		one.hidden = len(one.script) > 0 && !slices.ContainsFunc(one.script, func(command string) bool { return !makeCall.MatchString(command) })
		if !isNamed {
			one.name, one.check = toxTests, true
			// Where the tests are only for other environments, this one would pass without them.
			one.hidden = len(one.script) == 0 || slices.ContainsFunc(lines, toxCondition.MatchString)
		}
		targets = append(targets, one)
	}
	return targets
}

// toxCommands returns the lines of a section's commands, with those that it inherits or refers to.
func toxCommands(commands map[string]string, section string, seen map[string]bool) []string {
	if seen[section] {
		return nil
	}
	seen[section] = true
	text, hasOwn := commands[section]
	if !hasOwn && strings.HasPrefix(section, "testenv:") {
		return toxCommands(commands, "testenv", seen)
	}
	text = toxReference.ReplaceAllStringFunc(text, func(reference string) string {
		return strings.Join(toxCommands(commands, toxReference.FindStringSubmatch(reference)[1], seen), "\n")
	})
	return strings.Split(text, "\n")
}

// toxRuns reports whether an environment is sure to run a line. A condition with braces is taken not to hold.
func toxRuns(line, environment string) bool {
	condition := strings.TrimSpace(toxCondition.FindString(line))
	if condition == "" {
		return strings.TrimSpace(line) != ""
	}
	if strings.Contains(condition, "{") {
		return false
	}
	factors := strings.Split(environment, "-")
	fails := func(factor string) bool {
		name, negated := strings.CutPrefix(factor, "!")
		return slices.Contains(factors, name) == negated
	}
	return slices.ContainsFunc(strings.Split(strings.TrimSuffix(condition, ":"), ","), func(choice string) bool {
		return !slices.ContainsFunc(strings.Split(strings.TrimSpace(choice), "-"), fails)
	})
}

func (s toxSettings) targets() []*target {
	targets := toxTargets(s.Legacy)
	if len(s.Base.Commands) > 0 {
		targets = append(targets, s.Base.target(toxTests))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		targets = append(targets, s.Env[name].target(name))
	}
	return targets
}

func (e toxEnvironment) target(name string) *target {
	one := &target{name: name, title: e.Description, check: name == toxTests}
	for _, command := range e.Commands {
		one.script = append(one.script, readScript(strings.Join(leaves(command), " "))...)
	}
	return one
}
