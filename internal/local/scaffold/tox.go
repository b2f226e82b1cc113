package scaffold

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

var (
	toxSection = regexp.MustCompile(`(?m)^\[(.*)\][ \t]*$`)
	toxSetting = regexp.MustCompile(`(?m)^(commands|description)[ \t]*=(.*(?:\n(?:[ \t].*)?$)*)`)
	toxComment = regexp.MustCompile(`(?m)^[ \t]*[;#].*\n`)
	// toxCondition keeps a command for some environments only, as in `tests: pytest`.
	toxCondition = regexp.MustCompile(`(?m)^\s*[\w.!{}-]+(, ?[\w.!{}-]+)*:\s`)
	toxCall      = regexp.MustCompile(`^tox (?:run )?-e (\S+)`)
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
	bodies := toxSection.Split(ini, -1)[min(1, len(ini)):]
	for i, section := range toxSection.FindAllStringSubmatch(ini, -1) {
		name, isNamed := strings.CutPrefix(section[1], "testenv:")
		if !isNamed && name != "testenv" {
			continue
		}
		settings := map[string]string{}
		for _, setting := range toxSetting.FindAllStringSubmatch(bodies[i], -1) {
			settings[setting[1]] = strings.TrimSpace(setting[2])
		}
		title, _, _ := strings.Cut(settings["description"], "\n")
		one := &target{name: name, title: title, script: readScript(settings["commands"])}
		// One that only starts make's targets would repeat them.
		one.hidden = len(one.script) > 0 && !slices.ContainsFunc(one.script, func(command string) bool { return !makeCall.MatchString(command) })
		if !isNamed {
			one.name, one.check = toxTests, true
			// Where the tests are only for other environments, this one would pass without them.
			one.hidden = len(one.script) == 0 || toxCondition.MatchString(settings["commands"])
		}
		targets = append(targets, one)
	}
	return targets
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
