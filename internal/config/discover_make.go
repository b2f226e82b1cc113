package config

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var (
	// makeRule is `targets: prerequisites`, and not an assignment with := or ::=.
	makeRule   = regexp.MustCompile(`^ *([^\s:=#][^:=#]*)::?($|[^:=].*)`)
	makeDefine = regexp.MustCompile(`(?ms)^ *((export|override) +)?define\s.*?^\s*endef\b`)
)

// makeDrafts reads the Makefile's text. Asking make would run its $(shell …).
func makeDrafts(root, text string) ([]draft, error) {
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
		isFile := strings.ContainsAny(target, "./") || has(root, target)
		isTask := len(phony) == 0 || d.title != "" || d.writes || testingName.MatchString(d.name) || d.check
		if ok && (phony[target] || isTask && !isFile) {
			drafts = append(drafts, d)
		}
	}
	return drafts, nil
}
