package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/text/glob"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// DefaultTimeout ends a command that declares no timeout.
const DefaultTimeout = time.Hour

// Command is one entry of `commands`. A new field is part of its definition, unless withoutCosmetics clears it.
type Command struct {
	Name        string
	Title       string
	Description string
	Timeout     time.Duration
	Effect      execution.Effect
	Role        auth.Role
	// Dir is relative to the repository's root. Empty is the root.
	Dir string
	// Isolated has it run in a throw-away checkout, and Queue on a worker.
	Isolated bool
	Queue    string
	// MergedStreams gives stdout and stderr one pipe, which keeps their order.
	MergedStreams bool
	// Env holds NAME=value pairs.
	Env []string
	// Secrets names variables that are passed on to this command alone.
	Secrets []string
	// Params are in the file's order.
	Params []Param
	// Steps is never empty: a plain `run` is one step, named after the command.
	Steps []Step
	// Inputs are the files that it depends on. With none, that is the whole content.
	Inputs []glob.Pattern
	// Needs names the commands that run before it.
	Needs []string
	// Results are where it leaves its tests' results. With any, they decide with its exit code.
	Results []ResultSource
	// Facts are probes, of which each run records the first line.
	Facts []Step
	// Artifacts are files of which each run records the digest.
	Artifacts []glob.Pattern
	// Requires names a gate that the content must pass as it starts.
	Requires string
	// Approval is the role of the second person who must agree to each run.
	Approval auth.Role
	// Schedule is nil unless the server starts it by itself.
	Schedule *Schedule

	// requiresLine is the file's line that has Requires.
	requiresLine int
	// needLines has the line of each of Needs.
	needLines []int
}

// Step is one program of a command.
type Step struct {
	Name string
	Run  Run
}

// Run is either a script for `sh -c` or an argv.
type Run struct {
	Script string
	Argv   []string
}

func (r Run) isZero() bool { return r.Script == "" && r.Argv == nil }

// String is the script, or the words of the argv.
func (r Run) String() string { return strings.TrimSpace(r.Script + strings.Join(r.Argv, " ")) }

var (
	namePattern     = lazyregexp.New(`^[a-z][a-z0-9-]{0,39}$`)
	variablePattern = lazyregexp.New(`^[A-Za-z_]\w*$`)
)

func readCommand(name string, v value) (Command, error) {
	c := Command{Name: name, Timeout: DefaultTimeout, Effect: execution.Read, Role: auth.Operator}
	if !namePattern.MatchString(name) {
		return c, v.errorf("%.80q cannot name a command", name).
			Suggest("Use up to 40 lower-case letters, digits and hyphens, starting with a letter.")
	}
	if v.kind == scalar || v.kind == list {
		return c, v.errorf("%s must be a mapping, not %s", v.path, v.kind).Suggest("Put the command line under the key `run`.")
	}
	if err := refuseEmpty(v, "requires", "approval"); err != nil {
		return c, err
	}
	var run Run
	var workspace, streams string
	var zone *time.Location
	err := v.fields(
		field{"run", into(&run, readRun)},
		field{"steps", into(&c.Steps, readSteps)},
		field{"title", into(&c.Title, prose)},
		field{"description", into(&c.Description, prose)},
		field{"timeout", into(&c.Timeout, duration)},
		field{"effect", into(&c.Effect, oneOf(execution.Read, execution.RepositoryMutation))},
		field{"role", into(&c.Role, oneOf(auth.Operator, auth.Admin))},
		field{"dir", into(&c.Dir, readDir)},
		field{"workspace", into(&workspace, oneOf("served", "isolated"))},
		field{"queue", into(&c.Queue, readQueue)},
		field{"streams", into(&streams, oneOf("separate", "merged"))},
		field{"params", into(&c.Params, readParams)},
		field{"env", into(&c.Env, named(readVariable))},
		field{"secrets", into(&c.Secrets, listOf(c.readSecret))},
		field{"inputs", into(&c.Inputs, listOf(readInput))},
		field{"needs", into(&c.Needs, listOf(c.readNeed))},
		field{"results", into(&c.Results, readResults)},
		field{"facts", into(&c.Facts, readFacts)},
		field{"artifacts", into(&c.Artifacts, listOf(readPattern))},
		field{"requires", c.readRequires},
		field{"approval", into(&c.Approval, oneOf(auth.Operator, auth.Admin))},
		field{"schedule", into(&c.Schedule, readSchedule)},
		field{"timezone", into(&zone, readZone)},
	)
	c.MergedStreams = streams == "merged"
	c.Isolated = workspace == "isolated" || c.Queue != ""
	switch {
	case err != nil:
		return c, err
	case c.Queue != "" && workspace == "served":
		return c, v.errorf("%s has a queue, and no worker can reach the served checkout", v.path).Suggest("Leave `workspace` out, or make it isolated.")
	case c.Queue != "" && slices.ContainsFunc(c.Params, func(p Param) bool { return p.Secret }):
		return c, v.errorf("%s has a queue and a secret parameter, which is never stored or sent on", v.path).Suggest("Put the secret in the worker's environment, and list it under `secrets`.")
	case run.isZero() && len(c.Steps) == 0:
		return c, v.errorf("%s has nothing to run", v.path).Suggest("Give it `run` or `steps`.")
	case !run.isZero() && len(c.Steps) > 0:
		return c, v.errorf("%s has both run and steps", v.path).Suggest("Make its `run` one of the steps.")
	case len(c.Steps) == 0:
		c.Steps = []Step{{Name: name, Run: run}}
	}
	return c, cmp.Or(c.checkApproval(v), c.completeSchedule(v, zone))
}

func readRun(v value) (run Run, err error) {
	switch v.kind {
	case list:
		run.Argv, err = listOf(text)(v)
	case mapping:
		return run, v.errorf("%s must be text or a list, not a mapping", v.path).Suggest(quoteIt)
	default:
		run.Script = v.text
	}
	if err == nil && (run.String() == "" || len(run.Argv) > 0 && run.Argv[0] == "") {
		err = v.errorf("%s names no program", v.path).Suggest("Give a line for the shell, or a list of a program and its arguments.")
	}
	return run, err
}

func readSteps(v value) ([]Step, error) {
	if v.kind != list {
		return nil, v.errorf("%s must be a list, not %s", v.path, v.kind).Suggest(stepShape)
	}
	taken := map[string]bool{}
	return listOf(func(v value) (step Step, err error) {
		if v.kind != mapping {
			return step, v.errorf("%s must be a mapping, not %s", v.path, v.kind).Suggest(stepShape)
		}
		switch err := v.fields(field{"name", into(&step.Name, prose)}, field{"run", into(&step.Run, readRun)}); {
		case err != nil:
			return step, err
		case step.Name == "" || step.Run.isZero():
			return step, v.errorf("%s needs both name and run", v.path).Suggest(stepShape)
		case taken[step.Name]:
			return step, v.errorf("%s repeats the step name %.80q", v.path, step.Name).Suggest("Give each step its own name.")
		}
		taken[step.Name] = true
		return step, nil
	})(v)
}

const stepShape = "Write each step like `- {name: build, run: make}`."

func readDir(v value) (string, error) {
	dir, err := text(v)
	if err != nil {
		return "", err
	}
	if dir = filepath.Clean(dir); !filepath.IsLocal(dir) {
		return "", v.errorf("%s leaves the repository", v.path).Suggest("Name a folder inside it, relative to its root.")
	}
	return dir, nil
}

func readVariable(name string, v value) (string, error) {
	if err := checkVariable(name, v); err != nil {
		return "", err
	}
	content, err := text(v)
	return name + "=" + content, err
}

func (c *Command) readSecret(v value) (string, error) {
	name, err := text(v)
	switch {
	case err != nil:
		return "", err
	case !variablePattern.MatchString(name):
		// The error does not quote it, as it may be the secret itself.
		return "", v.errorf("%s is not the name of a variable", v.path).Suggest("List names only. Their values come from the server's environment.")
	case strings.HasPrefix(name, OwnPrefix):
		return "", v.errorf("%s is the server's own, and is never passed on", name).Suggest("A command gets a MAJORDOMUS_TOKEN of its own.")
	case slices.ContainsFunc(c.Env, func(variable string) bool { return strings.HasPrefix(variable, name+"=") }):
		return "", v.errorf("%.80s is in both env and secrets of commands.%s", name, c.Name).Suggest("Keep one of the two.")
	}
	return name, checkVariable(name, v)
}

// OwnPrefix starts the names of the variables that Majordomus itself reads.
const OwnPrefix = "MAJORDOMUS_"

func checkVariable(name string, v value) error {
	switch {
	case !variablePattern.MatchString(name):
		return v.errorf("%.80q cannot name a variable", name).Suggest("Use letters, digits and underscores, and start with no digit.")
	case strings.HasPrefix(name, ParamPrefix):
		return v.errorf("%.80s starts with %s, which is kept for parameters", name, ParamPrefix).Suggest("Declare it under `params`, or rename it.")
	}
	return nil
}

func readQueue(v value) (string, error) {
	name, err := text(v)
	if err == nil && !IsName(name) {
		err = v.errorf("%.80q cannot name a queue", name).Suggest("Use up to 40 lower-case letters, digits and hyphens, starting with a letter.")
	}
	return name, err
}
