package scaffold

import (
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

var (
	goTest = lazyregexp.New(`(?i)\bgo[)}]? test\b|\bgotestsum\b`)
	// testRunners are by kind of project.
	testRunners = map[string]*lazyregexp.Regexp{
		"go":     goTest,
		"js":     lazyregexp.New(`\b(npm|pnpm|yarn|bun)\b.* test\b`),
		"cargo":  lazyregexp.New(`(?i)\bcargo[)}]? (test|nextest)\b`),
		"py":     program(`pytest|tox|nox|unittest`),
		"rake":   program(`rake|rspec`),
		"maven":  program(`mvnw?`),
		"gradle": program(`gradlew?`),
	}
	// otherTests are flags that select tests which a package's own check would not run.
	otherTests = lazyregexp.New(` (--features|--?tags)\b`)
)

// testedKinds returns the kinds of project whose tests a script is seen to start.
func testedKinds(s script) (kinds []string) {
	for kind, testRunner := range testRunners {
		if s.runs(testRunner) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// wrappedKind returns the kind of project whose tests are all that a script runs.
func wrappedKind(s script) string {
	s = slices.DeleteFunc(slices.Clone(s), func(command string) bool { return strings.HasPrefix(command, "cd ") })
	if kinds := testedKinds(s); len(s) == 1 && len(kinds) == 1 && !s.runs(otherTests) {
		return kinds[0]
	}
	return ""
}

// standsIn reports whether a command makes a later one of the same name needless. A task runner's
// target is taken to wrap the tools' own commands. Two languages' tests are two commands.
func (d *draft) standsIn(later *draft) bool {
	if later.verifies() && (d.writes || d.platformBound) {
		return false
	}
	if d.kind == later.kind || d.general && later.general {
		return true
	}
	tested := testedKinds(d.script)
	return d.general && (d.name != "test" || len(tested) == 0 || slices.Contains(tested, later.kind))
}

// preferOwnTargets drops a guess if a target runs its tool, since that knows the project's arguments.
func (p *proposal) preferOwnTargets() {
	all := slices.Clone(p.drafts)
	p.drafts = slices.DeleteFunc(p.drafts, func(guessed *draft) bool {
		if guessed.tool == nil {
			return false
		}
		if guessed.writes {
			return slices.ContainsFunc(all, func(d *draft) bool { return d.script.formats() && d.script.runs(guessed.tool) })
		}
		own := slices.DeleteFunc(slices.Clone(all), func(d *draft) bool {
			return d.scoped || d.writes || d.platformBound || d.admin || !d.script.runs(guessed.tool)
		})
		if slices.ContainsFunc(own, (*draft).verifies) {
			return true
		}
		// A target that tests under another name may run only some of the tests.
		if len(own) == 0 || guessed.name == "test" {
			return false
		}
		slices.MinFunc(own, func(a, b *draft) int { return len(a.script) - len(b.script) }).makeCheck()
		return true
	})
}

const coveredNote = "Not in verify: each package has a check of its own."

// preferScopedTests takes out of verify a target `test` that only starts the tests which the packages' checks run.
func (p proposal) preferScopedTests() {
	isScoped := map[string]bool{}
	for _, d := range p.drafts {
		if d.general || d.name != "test" || !d.verifies() {
			continue
		}
		if !d.scoped {
			return // the target stands in for this one
		}
		isScoped[d.kind] = true
	}
	for _, d := range p.drafts {
		if d.general && d.name == "test" && isScoped[d.wraps] {
			d.check, d.note, d.env = false, coveredNote, nil
			p.passOnFeatures(d)
		}
	}
}

const sweepNote = "Not in verify: it goes through the packages, so any change would run it for all. Add it there, or give each its own."

// entersEachFolder matches the body of a loop over folders.
var entersEachFolder = lazyregexp.New(`^cd "?(\{\{ ?\.ITEM|\$\$\{?[a-z])`)

// leaveOutSweeps takes out of verify a target, other than the tests, that would undo what the packages' own checks save.
func (p proposal) leaveOutSweeps() {
	if !slices.ContainsFunc(p.drafts, func(d *draft) bool { return d.scoped && d.verifies() }) {
		return
	}
	for _, d := range p.drafts {
		if d.general && d.name != "test" && d.verifies() && d.script.runs(entersEachFolder) {
			d.check, d.note = false, sweepNote
		}
	}
}

var allFeatures = lazyregexp.New(`^cargo .* --all-features\b`)

// passOnFeatures gives the crates' checks --all-features, if the target that they replace has it.
func (p proposal) passOnFeatures(replaced *draft) {
	for _, d := range p.drafts {
		if d.kind == "cargo" && d.scoped && replaced.script.runs(allFeatures) {
			d.run += " --all-features"
		}
	}
}

// takeOver keeps the variables of a command that d stands in for, and probably starts.
func (d *draft) takeOver(replaced *draft) {
	for _, variable := range replaced.env {
		if !slices.Contains(d.env, variable) {
			d.env = append(d.env, variable)
		}
	}
}
