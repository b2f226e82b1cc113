package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

var (
	// makefiles are in the order in which make tries them.
	makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

	// makeRule is `targets: prerequisites`, and not an assignment with := or ::=.
	makeRule       = lazyregexp.New(`^ *([^\s:=#][^:=#]*)::?($|[^:=].*)`)
	makeIf         = lazyregexp.New(`^ *ifn?(def|eq)[\s(]`)
	makeEndif      = lazyregexp.New(`^ *endif(\s|#|$)`)
	makeDefine     = lazyregexp.New(`(?ms)^ *((export|override) +)?define\s.*?^\s*endef\b`)
	makeInclude    = lazyregexp.New(`^ *(-|s)?include\s+([^#=:\s][^#\n]*)`)
	makeAssignment = lazyregexp.New(`(?m)^(?:export +)?(\w+)[ \t]*[:?]*=[ \t]*([^$#\n]{1,200})$`)
	makeVariable   = lazyregexp.New(`\$[({]\w+[)}]`)
	// makeForward is a rule such as `%: common-%`, which offers each target with that prefix under the rest of its name.
	makeForward = lazyregexp.New(`(?m)^% *: *([\w-]+)% *;`)
	makeCall    = lazyregexp.New(`^make(?: -[^Cf\s]\S*)* ([^-].*)`)
)

func readMake(t tree, file string) (runner, error) {
	r := runner{command: "make", forced: "make -B", calls: makeCall}
	text, err := r.readWhole(t, file, func(from, line string) (files []string) {
		include := makeInclude.FindStringSubmatch(line)
		if include == nil {
			return nil
		}
		names := strings.Fields(strings.NewReplacer("$(CURDIR)/", "", "$(wildcard ", "").Replace(include[2]))
		for _, name := range names {
			files = append(files, t.glob(strings.TrimSuffix(name, ")"))...)
		}
		if optional := include[1] != ""; len(files) == 0 && !optional {
			r.passOver(strings.TrimSpace(include[2]), from+" includes it, but it names no file of the repository")
		}
		return files
	})
	r.targets, r.runsGoTests = makeTargets(t, text), goTest.MatchString(text)
	return r, err
}

func makeTargets(t tree, text string) (targets []*target) {
	text = expandVariables(makeDefine.ReplaceAllString(text, ""))
	byName := map[string]*target{}
	var current []*target
	// depth counts the open conditionals, and conditional is whether the current rule began in one.
	depth, conditional := 0, false
	alwaysDefined := map[string]bool{}
	for line := range strings.SplitSeq(text, "\n") {
		if makeIf.MatchString(line) {
			depth++
			continue
		}
		if makeEndif.MatchString(line) {
			depth--
			continue
		}
		recipe, isRecipe := strings.CutPrefix(line, "\t")
		if rule := makeRule.FindStringSubmatch(line); !isRecipe && rule != nil {
			rest, _, _ := strings.Cut(rule[2], "#")
			_, title, _ := strings.Cut(rule[2], "##")
			prerequisites, inline, _ := strings.Cut(rest, ";")
			current = nil
			recipe, isRecipe = inline, true
			conditional = depth > 0
			for name := range strings.FieldsSeq(rule[1]) {
				if byName[name] == nil {
					byName[name] = &target{name: name, idle: true, hidden: strings.Contains(rule[1], "(")}
					targets = append(targets, byName[name])
				}
				alwaysDefined[name] = alwaysDefined[name] || !conditional
				one := byName[name]
				one.title = cmp.Or(one.title, strings.TrimSpace(title))
				if !strings.Contains(prerequisites, "=") {
					one.needs = append(one.needs, strings.Fields(prerequisites)...)
				}
				current = append(current, one)
			}
		}
		for _, one := range current {
			if isRecipe && strings.TrimSpace(recipe) != "" {
				one.script = append(one.script, readScript(recipe)...)
				one.idle = one.idle && conditional
				one.cached = true
			}
		}
	}
	phony := cmp.Or(byName[".PHONY"], &target{}).needs
	for _, one := range targets {
		one.hidden = one.hidden || !alwaysDefined[one.name]
		// Once a file has its name, make may take it to be up to date.
		one.cached = one.cached && !slices.Contains(phony, one.name)
	}
	hideFiles(t, targets, phony)
	if forward := makeForward.FindStringSubmatch(text); forward != nil {
		targets = append(targets, forwarded(targets, forward[1], byName)...)
	}
	return append(targets, withoutRule(t, targets, phony)...)
}

// withoutRule returns the prerequisites that no rule names. A file or a phony one runs nothing, unless a pattern makes it.
func withoutRule(t tree, targets []*target, phony []string) (others []*target) {
	known := map[string]bool{}
	var patterns []string
	for _, one := range targets {
		known[one.name] = true
		if one.cached && strings.Contains(one.name, "%") {
			patterns = append(patterns, one.name)
		}
	}
	for _, one := range targets {
		for _, name := range one.needs {
			if known[name] || strings.Contains(name, "*") {
				continue
			}
			known[name] = true
			isPhony := slices.Contains(phony, name)
			isMade := !isPhony && slices.ContainsFunc(patterns, func(pattern string) bool {
				prefix, suffix, _ := strings.Cut(pattern, "%")
				return strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
			})
			others = append(others, &target{name: name, hidden: true, cached: isMade, idle: isPhony || !isMade && t.onDisk(name)})
		}
	}
	return others
}

// expandVariables puts in a variable's value if that is plain, and else its name, which is often that of a tool.
func expandVariables(text string) string {
	values := map[string]string{}
	for _, assignment := range makeAssignment.FindAllStringSubmatch(text, -1) {
		values[assignment[1]] = cmp.Or(values[assignment[1]], strings.TrimSpace(assignment[2]))
	}
	var expanded strings.Builder
	for line := range strings.Lines(text) {
		isRecipe := strings.HasPrefix(line, "\t")
		expanded.WriteString(makeVariable.ReplaceAllStringFunc(line, func(reference string) string {
			name := reference[2 : len(reference)-1]
			if isRecipe {
				return cmp.Or(values[name], strings.ToLower(name))
			}
			if strings.HasPrefix(line, "$") {
				return reference // such a rule is for generated names
			}
			return cmp.Or(values[name], reference)
		}))
	}
	return expanded.String()
}

// hideFiles hides the targets that are files and not tasks. Unless it is phony, a target that exists is "up to date", and would pass without running.
func hideFiles(t tree, targets []*target, phony []string) {
	for _, one := range targets {
		name := slug(one.name)
		isFile := strings.ContainsAny(one.name, "./") || t.onDisk(one.name)
		isTask := len(phony) == 0 || one.title != "" || writerName.MatchString(name) || testingName.MatchString(name) || checkName.MatchString(name)
		one.hidden = one.hidden || !slices.Contains(phony, one.name) && (isFile || !isTask)
	}
}

func forwarded(targets []*target, prefix string, defined map[string]*target) (short []*target) {
	for _, one := range targets {
		name, ok := strings.CutPrefix(one.name, prefix)
		if !ok {
			continue
		}
		if defined[name] == nil {
			alias := *one
			alias.name = name
			short = append(short, &alias)
		}
		one.hidden = true
	}
	return short
}
