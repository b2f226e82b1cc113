package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var (
	// makeRule is `targets: prerequisites`, and not an assignment with := or ::=.
	makeRule = regexp.MustCompile(`^ *([^\s:=#][^:=#]*)::?($|[^:=].*)`)
	goTest   = regexp.MustCompile(`(?i)\bgo[)}]? test\b|\bgotestsum\b`)
	// testRunners are by kind of project.
	testRunners = map[string]*regexp.Regexp{
		"go":    goTest,
		"js":    regexp.MustCompile(`\b(npm|pnpm|yarn|bun)\b.* test\b`),
		"cargo": regexp.MustCompile(`(?i)\bcargo[)}]? (test|nextest)\b`),
	}
	makeDefine = regexp.MustCompile(`(?ms)^ *((export|override) +)?define\s.*?^\s*endef\b`)
)

func findMake(t tree) ([]*draft, error) {
	files := t.existing(top, "GNUmakefile", "Makefile", "makefile") // in the order in which make tries them
	if len(files) == 0 {
		return nil, nil
	}
	text, err := t.read(files[0])
	return from(files[0], makeDrafts(t, text)), err
}

// makeDrafts reads the Makefile's text. Asking make would run its $(shell …).
func makeDrafts(t tree, text string) []draft {
	var targets []string
	phony, titles := map[string]bool{}, map[string]string{}
	text = makeDefine.ReplaceAllString(strings.ReplaceAll(text, "\\\n", " "), "")
	for line := range strings.SplitSeq(text, "\n") {
		rule := makeRule.FindStringSubmatch(line)
		if rule == nil || strings.Contains(rule[1], "(") {
			continue
		}
		prerequisites, _, _ := strings.Cut(rule[2], "#")
		_, title, _ := strings.Cut(rule[2], "##")
		for target := range strings.FieldsSeq(rule[1]) {
			if target == ".PHONY" {
				for name := range strings.FieldsSeq(prerequisites) {
					phony[name] = true
				}
				continue
			}
			targets = append(targets, target)
			titles[target] = cmp.Or(titles[target], strings.TrimSpace(fmt.Sprintf("%.100s", strings.ToValidUTF8(title, ""))))
		}
	}

	var drafts []draft
	for _, target := range targets {
		d, ok := guess("make", target)
		d.title = titles[target]
		// Unless it is phony, a target that exists is "up to date", and would pass without running.
		isFile := strings.ContainsAny(target, "./") || t.onDisk(target)
		isTask := len(phony) == 0 || d.title != "" || d.writes || testingName.MatchString(d.name) || d.check
		if d.name == "test" {
			d.wraps = wrappedKind(text)
		}
		if d.check && goTest.MatchString(text) {
			d.env = []string{"GOFLAGS: -count=1"} // a cached result reads no file, and so hides it from the watch
		}
		if ok && (phony[target] || isTask && !isFile) {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

// loneTestRecipe is a test target with no prerequisite and one line.
var loneTestRecipe = regexp.MustCompile(`(?m)^test *: *(?:#.*)?\n\t(.*)(?:\n?\z|\n[^\t])`)

func wrappedKind(makefile string) (wrapped string) {
	recipe := loneTestRecipe.FindStringSubmatch(makefile)
	for kind, runner := range testRunners {
		if recipe == nil || !runner.MatchString(recipe[1]) {
			continue
		}
		if wrapped != "" {
			return ""
		}
		wrapped = kind
	}
	return wrapped
}
