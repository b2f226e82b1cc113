package scaffold

import (
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

var (
	// taskfiles are in the order in which Task tries them.
	taskfiles = []string{
		"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml",
		"Taskfile.dist.yml", "taskfile.dist.yml", "Taskfile.dist.yaml", "taskfile.dist.yaml",
	}
	taskCall = lazyregexp.New(`^task ([^-].*)`)
)

func readTaskfile(t tree, file string) (runner, error) {
	r := runner{command: "task", forced: "task --force", calls: taskCall}
	err := r.addTaskfile(t, file, "", false)
	return r, err
}

// addTaskfile adds a file's tasks under a namespace, and those of the files that it includes.
func (r *runner) addTaskfile(t tree, file, namespace string, internal bool) error {
	r.files = append(r.files, file)
	text, err := t.read(file)
	if err != nil {
		return err
	}
	var taskfile struct{ Tasks, Includes map[string]any }
	if err := yaml.Unmarshal([]byte(text), &taskfile); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(taskfile.Tasks)) {
		task := table(taskfile.Tasks[name], "cmds")
		one := taskTarget(namespace, name, task)
		one.hidden = one.hidden || internal
		r.targets = append(r.targets, one)
		for _, alias := range items(task["aliases"]) {
			r.addAlias(namespace+joined(alias), one)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(taskfile.Includes)) {
		include := table(taskfile.Includes[name], "taskfile")
		place := path.Join(path.Dir(file), joined(include["taskfile"]))
		files := append(t.glob(place), t.existing(place, taskfiles...)...)
		inner := namespace + name + ":"
		if include["flatten"] == true {
			inner = namespace
		}
		if len(files) == 0 && include["optional"] != true {
			r.passOver(joined(include["taskfile"]), file+" includes it, but it names no file of the repository")
		}
		if len(files) == 0 || slices.Contains(r.files, files[0]) {
			continue
		}
		first := len(r.targets)
		if err := r.addTaskfile(t, files[0], inner, internal || include["internal"] == true); err != nil {
			r.passOver(files[0], unreadable(err))
		}
		for _, one := range r.targets[first:] {
			for _, alias := range items(include["aliases"]) {
				r.addAlias(namespace+joined(alias)+":"+strings.TrimPrefix(one.name, inner), one)
			}
		}
	}
	return nil
}

func (r *runner) addAlias(name string, of *target) {
	r.targets = append(r.targets, &target{name: name, needs: []string{of.name}, hidden: true})
}

func taskTarget(namespace, name string, task map[string]any) *target {
	one := &target{name: namespace + name, title: joined(task["desc"]), cached: task["sources"] != nil || task["status"] != nil}
	asks := task["prompt"] != nil || task["requires"] != nil || task["interactive"] == true
	one.hidden = name == "default" || asks || task["internal"] == true || task["watch"] == true
	one.platformBound = task["platforms"] != nil
	need := func(other string) {
		if fromRoot, ok := strings.CutPrefix(other, ":"); ok {
			one.needs = append(one.needs, fromRoot)
		} else if other != "" {
			one.needs = append(one.needs, namespace+other)
		}
	}
	for _, dependency := range items(task["deps"]) {
		need(joined(table(dependency, "task")["task"]))
	}
	for _, item := range append(items(task["cmds"]), task["cmd"]) {
		step := table(item, "cmd")
		need(joined(step["task"]))
		one.platformBound = one.platformBound || step["platforms"] != nil
		one.script = append(one.script, readScript(joined(step["cmd"]))...)
	}
	return one
}
