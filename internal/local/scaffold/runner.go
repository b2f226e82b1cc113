package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// target is a make target, a recipe, a task or a script.
type target struct {
	name, title string
	script      script
	// needs are the names of the targets that run with it, and may be globs.
	needs []string
	// hidden marks one that is no command: it is private, a file, or wants an argument or an answer.
	hidden bool
	// check marks a check whose name does not show it.
	check bool
	// takesArguments marks one whose name, in a call, is followed by no other target's.
	takesArguments bool
	// cached marks one that the runner skips while it takes it to be up to date.
	cached bool
	// idle marks one that is not sure to run anything of its own.
	idle bool
	// platformBound marks one that the runner skips, in whole or in part, on some platforms.
	platformBound bool
}

// runner is what the files of a task runner define. They are only read, since asking the runner would run their code.
type runner struct {
	// command starts a target, and forced does so even if it is cached.
	command, forced string
	// calls matches a command that starts other targets. Its group has their names.
	calls   *lazyregexp.Regexp
	targets []*target
	// files were read, the main one first.
	files      []string
	passedOver []PassedOver
	// runsGoTests says that the file runs `go test` somewhere, perhaps through a variable that no script shows.
	runsGoTests bool
}

// drafts has a command for each target that ends, and that a person would start.
func (r runner) drafts() (drafts []draft) {
	byName := map[string]*target{}
	for _, one := range r.targets {
		byName[one.name] = one
	}
	started := map[string][]string{}
	for _, one := range r.targets {
		started[one.name] = r.startedBy(one, byName)
	}
	for _, one := range r.targets {
		if one.hidden {
			continue
		}
		var all []*target
		for _, name := range reach([]string{one.name}, func(name string) []string { return started[name] }) {
			if byName[name] == nil {
				byName[name] = &target{name: name} // it is in a file that was not read, so only its name tells
			}
			all = append(all, byName[name])
		}
		if !slices.ContainsFunc(all, func(each *target) bool { return !each.idle }) {
			continue // it would pass having run nothing
		}
		if d, ok := r.draft(one, all); ok {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

func (r runner) startedBy(one *target, byName map[string]*target) (names []string) {
	patterns := slices.Clone(one.needs)
	for _, command := range one.script {
		patterns = append(patterns, r.calledBy(command, byName)...)
	}
	for _, pattern := range patterns {
		if !strings.Contains(pattern, "*") {
			names = append(names, pattern)
			continue
		}
		for _, other := range r.targets {
			if matches, _ := path.Match(pattern, other.name); matches {
				names = append(names, other.name)
			}
		}
	}
	return names
}

func (r runner) calledBy(command string, byName map[string]*target) (patterns []string) {
	call := r.calls.FindStringSubmatch(command)
	if call == nil {
		return nil
	}
	for word := range strings.FieldsSeq(call[1]) {
		word = strings.Trim(word, `"'`)
		if byName[word] != nil || strings.Contains(word, "*") {
			patterns = append(patterns, word)
		}
		if word == "--" || byName[word] != nil && byName[word].takesArguments {
			break
		}
	}
	return patterns
}

// draft judges a target by all that it runs.
func (r runner) draft(one *target, all []*target) (draft, bool) {
	d, ok := guess(r.command, one.name)
	for _, each := range all {
		d.script = append(d.script, each.script...)
	}
	if !ok || d.script.neverEnds() {
		return draft{}, false
	}
	d.title = strings.TrimSpace(fmt.Sprintf("%.100s", strings.ToValidUTF8(strings.TrimSpace(one.title), "")))
	d.check = d.check || one.check
	d.admin = d.admin || d.script.runs(publishingCommand)
	d.readsProse = d.script.runs(proseCommand)
	writesByName := d.writes && !one.script.onlyLooks()
	commits := !d.check && d.script.runs(committingCommand)
	d.writes = writesByName || commits
	if at := slices.IndexFunc(all, (*target).formats); at >= 0 {
		d.writes = true
		if d.check && at > 0 && plainTarget.MatchString(all[at].name) {
			d.note = "Not in verify: it runs " + all[at].name + ", which rewrites files."
		}
	}
	d.platformBound = slices.ContainsFunc(all, func(each *target) bool { return each.platformBound })
	if d.platformBound && d.check {
		d.note = "Not in verify: on some platforms it would pass without running."
	}
	if d.name == "test" && len(all) == 1 {
		d.wraps = wrappedKind(one.script)
	}
	if d.script.runs(watchesOutsideCI) {
		d.env = append(d.env, `CI: "true"`)
	}
	// A cached result reads no file, and so hides it from the watch.
	if d.verifies() && (r.runsGoTests || d.script.runs(goTest)) {
		d.env = append(d.env, "GOFLAGS: -count=1")
	}
	if slices.ContainsFunc(all, func(each *target) bool { return each.cached }) {
		d.plainStart, d.forcedStart = r.command+" "+one.name, r.forced+" "+one.name
	}
	if d.check {
		d.makeCheck()
	}
	return d, true
}

func (t *target) formats() bool {
	name := slug(t.name)
	byName := plainTarget.MatchString(t.name) && !strings.ContainsAny(t.name, "./") && formatterName.MatchString(name) && !sparingName.MatchString(name)
	return t.script.formats() || byName && !t.script.onlyLooks()
}

// readWhole returns a file's text, and after it that of the files which its lines include.
func (r *runner) readWhole(t tree, file string, included func(from, line string) []string) (string, error) {
	r.files = append(r.files, file)
	text, err := t.read(file)
	parts := []string{continuedLine.ReplaceAllString(text, " ")}
	for line := range strings.Lines(parts[0]) {
		for _, other := range included(file, line) {
			if slices.Contains(r.files, other) {
				continue
			}
			part, err := r.readWhole(t, other, included)
			if err != nil {
				r.passOver(other, unreadable(err))
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n"), err
}

func (r *runner) passOver(file, reason string) {
	r.passedOver = append(r.passedOver, PassedOver{file, reason})
}
