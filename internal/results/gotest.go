package results

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

const (
	neverEnded    = "It started and never ended.\n"
	noTestMatched = "testing: warning: no tests to run\n"
)

// goTest follows the events of `go test -json`.
type goTest struct {
	collection *Collection
	log        io.Writer
	packages   map[string]*goPackage
	builds     map[string]*goBuild

	line                        []byte
	sawEvent, sawText, sawJUnit bool
	err, logErr                 error
}

// goPackage is a package that has not ended.
type goPackage struct {
	name       string
	output     transcript
	running    map[string]*goCase
	testFailed bool
	// first is how many tests the collection had when the package started.
	first int
}

// goCase is a test that has not ended.
type goCase struct {
	// heading is its "--- FAIL" line.
	heading string
	output  transcript
}

type goBuild struct {
	output transcript
	failed bool
	// reported says that a package has failed for it.
	reported bool
}

func newGoTest(c *Collection, log io.Writer) *goTest {
	return &goTest{collection: c, log: log, packages: map[string]*goPackage{}, builds: map[string]*goBuild{}}
}

// fail keeps the first error, after which no more tests are collected.
func (g *goTest) fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

func (g *goTest) add(test execution.Test) {
	if g.err == nil {
		g.err = g.collection.add(test)
	}
}

var goOutcomes = map[string]execution.TestOutcome{
	"pass": execution.TestPassed,
	"fail": execution.TestFailed,
	"skip": execution.TestSkipped,
}

func (g *goTest) take(event goEvent) {
	outcome, ends := goOutcomes[event.action]
	switch {
	case event.action == "build-output":
		g.build(event.importPath).output.add(event.output, g.collection.mask)
		g.show(event.output)
	case event.action == "build-fail":
		g.build(event.importPath).failed = true
	case event.action == "start":
		g.abandon(event.pkg)
		g.open(event.pkg)
	case event.action == "run":
		g.startTest(g.open(event.pkg), event.test)
	case event.action == "output":
		g.takeOutput(g.open(event.pkg), event)
	case ends && event.test != "":
		g.endTest(g.open(event.pkg), event.test, outcome, event.elapsed)
	case ends:
		g.endPackage(g.open(event.pkg), event)
	}
}

func (g *goTest) build(importPath string) *goBuild {
	if g.builds[importPath] == nil {
		g.builds[importPath] = &goBuild{}
	}
	return g.builds[importPath]
}

func (g *goTest) open(name string) *goPackage {
	if g.packages[name] == nil {
		g.packages[name] = &goPackage{name: name, running: map[string]*goCase{}, first: len(g.collection.tests)}
	}
	return g.packages[name]
}

func (g *goTest) startTest(pkg *goPackage, name string) {
	if len(pkg.running) == execution.MaxTests {
		g.fail(ErrTooMany)
		return
	}
	if pkg.running[name] != nil && !isBenchmark(name) {
		g.failUnfinished(pkg, name)
	}
	pkg.running[name] = &goCase{}
}

func (g *goTest) takeOutput(pkg *goPackage, event goEvent) {
	test := pkg.running[event.test]
	line := strings.TrimLeft(event.output, " ")
	switch {
	case hasAnyPrefix(line, "=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME ", "=== ATTR ", "--- PASS: ", "--- SKIP: "):
	case test == nil && event.output == "PASS\n":
	case test == nil:
		pkg.output.add(event.output, g.collection.mask)
	case strings.HasPrefix(line, "--- FAIL: "+event.test+" "):
		test.heading = event.output
	default:
		test.output.add(event.output, g.collection.mask)
	}
}

func (g *goTest) endTest(pkg *goPackage, name string, outcome execution.TestOutcome, elapsed float64) {
	test := cmp.Or(pkg.running[name], &goCase{})
	delete(pkg.running, name)
	result := execution.Test{Suite: pkg.name, Name: name, Outcome: outcome, DurationMS: milliseconds(elapsed)}
	if outcome != execution.TestPassed {
		result.Message = test.output.String()
	}
	if outcome == execution.TestFailed {
		pkg.testFailed = true
		g.show(test.heading + result.Message)
	}
	g.add(result)
}

func (g *goTest) failUnfinished(pkg *goPackage, name string) {
	output := pkg.running[name].output.String()
	delete(pkg.running, name)
	pkg.testFailed = true
	g.show("--- FAIL: " + name + " (never ended)\n" + output)
	g.add(execution.Test{Suite: pkg.name, Name: name, Outcome: execution.TestFailed, Message: neverEnded + output})
}

func (g *goTest) endPackage(pkg *goPackage, event goEvent) {
	delete(g.packages, pkg.name)
	failed := event.action == "fail"
	for _, name := range slices.Sorted(maps.Keys(pkg.running)) {
		// Go reports no end for a benchmark that passes.
		if isBenchmark(name) && (!failed || pkg.testFailed) {
			g.show(pkg.running[name].output.String())
			continue
		}
		g.failUnfinished(pkg, name)
	}
	message := pkg.output.String()
	g.show(message)
	if strings.Contains(message, noTestMatched) && strings.Contains(message, " [no tests to run]") {
		g.skipParents(pkg)
	}
	if build := g.builds[event.failedBuild]; build != nil {
		build.reported = true
		message = build.output.String() + message
	}
	if failed && !pkg.testFailed {
		g.add(execution.Test{Suite: pkg.name, Name: wholePackage, Outcome: execution.TestFailed, Message: event.output + message})
	}
}

// skipParents turns passes into skips in a package where -run matched nothing: Go passes each test whose subtests it only searched.
func (g *goTest) skipParents(pkg *goPackage) {
	tests, suite := g.collection.tests[pkg.first:], g.collection.name(pkg.name)
	for i, test := range tests {
		if test.Suite == suite && test.Outcome == execution.TestPassed {
			tests[i].Outcome, tests[i].Message = execution.TestSkipped, holdsNoTests
		}
	}
}

// abandon fails a package whose end will not come.
func (g *goTest) abandon(name string) {
	if pkg := g.packages[name]; pkg != nil {
		g.endPackage(pkg, goEvent{action: "fail", output: neverEnded})
	}
}

func (g *goTest) endAll() {
	for _, name := range slices.Sorted(maps.Keys(g.packages)) {
		g.abandon(name)
	}
	for _, importPath := range slices.Sorted(maps.Keys(g.builds)) {
		if build := g.builds[importPath]; build.failed && !build.reported {
			name, _, _ := strings.Cut(importPath, " ")
			g.add(execution.Test{Suite: name, Name: wholePackage, Outcome: execution.TestFailed, Message: build.output.String()})
		}
	}
	clear(g.builds)
}

func isBenchmark(name string) bool { return strings.HasPrefix(name, "Benchmark") }

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
