package scaffold

import (
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// words matches a name in which one of the alternatives stands between hyphens.
func words(alternatives string) *lazyregexp.Regexp {
	return lazyregexp.New(`(^|-)(` + alternatives + `)(-|$)`)
}

// What a target's name says about it.
var (
	// A target with any other character might not be one word to the shell.
	plainTarget = lazyregexp.New(`^[A-Za-z][\w:./-]*$`)
	separators  = lazyregexp.New(`[^a-z0-9]+`)

	endlessName   = words(`watch|dev|serve|preview|repl|shell|console|interactive`)
	starterName   = lazyregexp.New(`^((start|run|server|storybook|debug|help)(-|$)|(.*-)?up$)`)
	testingName   = words(`tests?|lint|check|verify|build`)
	lookingName   = words(`check|verify|diff|lint-(fmt|format|prettier)`)
	writerName    = words(`fmt|format|prettier|fix|tidy|gen|generate|codegen|bump|update|upgrade|vendor|clean|release|eject|changelog|snapshots`)
	formatterName = words(`fmt|format|fix|tidy`)
	// sparingName marks a name such as fmt-check, whose target tests or installs a formatter and rewrites nothing.
	sparingName = words(`check|verify|diff|tests?|install|lint-(fmt|format)`)
	// finiteName may go on with dev or preview, as in build:dev.
	finiteName = lazyregexp.New(`^(build|install|deploy)-(dev|preview)(-deps)?$`)
	adminName  = words(`deploy|publish|release|push|install|uninstall|migrate|destroy`)
	checkName  = lazyregexp.New(`^((run-)?tests?|lint|vet|clippy|check|type-?check|check-types|(fmt|format|lint|prettier)-check|check-(fmt|format))$`)
)

// guess drafts a command from a target of a task runner, going by its name. It
// declines one that would never end.
func guess(runner, target string) (d draft, ok bool) {
	name := slug(target)
	endless := endlessName.MatchString(name) && !finiteName.MatchString(name)
	starts := starterName.MatchString(name) && !testingName.MatchString(name)
	if !plainTarget.MatchString(target) || endless || starts {
		return draft{}, false
	}
	return draft{
		name:   name,
		run:    runner + " " + target,
		check:  checkName.MatchString(name),
		writes: writerName.MatchString(name) && !lookingName.MatchString(name),
		admin:  adminName.MatchString(name),
	}, true
}

func slug(text string) string {
	return strings.Trim(separators.ReplaceAllString(strings.ToLower(text), "-"), "-")
}
