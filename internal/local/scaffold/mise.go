package scaffold

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

var (
	miseFiles       = []string{"mise.toml", ".mise.toml", "mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml"}
	miseTaskFolders = []string{"mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"}

	miseCall = lazyregexp.New(`^mise (?:run|r) ([^-].*)`)
	// miseArgument is one that must be given.
	miseArgument = lazyregexp.New(`(?m)^\s*arg "<[^=\n]*(help=[^=\n]*)?$|\{\{\s*arg\([^,)]*\)`)
)

func readMise(t tree, file string) (runner, error) {
	r := runner{command: "mise run", forced: "mise run --force", calls: miseCall, files: []string{file}}
	text, err := t.read(file)
	if err != nil {
		return r, err
	}
	var settings struct {
		Tasks      map[string]any
		TaskConfig struct{ Includes []string } `toml:"task_config"`
	}
	if err := toml.Unmarshal([]byte(text), &settings); err != nil {
		return r, err
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Tasks)) {
		r.targets = append(r.targets, miseTarget(name, table(settings.Tasks[name], "run")))
	}
	for _, place := range t.existing(top, slices.Concat(miseTaskFolders, settings.TaskConfig.Includes)...) {
		r.passOver(place, "mise's tasks are read only from "+file)
	}
	return r, nil
}

func miseTarget(name string, task map[string]any) *target {
	one := &target{name: name, title: joined(task["description"]), cached: task["sources"] != nil}
	asks := task["confirm"] != nil || task["interactive"] == true || miseArgument.MatchString(joined([]any{task["usage"], task["run"]}))
	one.hidden = name == "default" || asks || task["hide"] == true
	one.needs = strings.Fields(joined([]any{task["depends"], task["depends_post"]}))
	for _, item := range items(task["run"]) {
		step := table(item, "run")
		one.needs = append(one.needs, leaves([]any{step["task"], step["tasks"]})...)
		one.script = append(one.script, readScript(joined(step["run"]))...)
	}
	return one
}
