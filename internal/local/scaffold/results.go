package scaffold

import (
	"go/build"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// report is how a check leaves its tests' results. A check that has results
// fails without them, so in doubt it gets none.
type report struct {
	// arguments go before the text `before` in the command line, or else at its end.
	arguments, before string
	results           []string
}

const (
	resultsFile   = `"$MAJORDOMUS_RESULTS/junit.xml"`
	resultsFolder = "$MAJORDOMUS_RESULTS/*"
)

// line is what the command runs.
func (d *draft) line() string {
	if d.report.before == "" {
		return d.run + d.report.arguments
	}
	return strings.Replace(d.run, d.report.before, d.report.arguments+d.report.before, 1)
}

// isRunBy reports whether a line runs the command, with or without results.
func (d *draft) isRunBy(line string) bool { return line == d.run || line == d.line() }

// goTestFunction leaves out TestMain, and examples, which run only if they state their output.
var goTestFunction = lazyregexp.New(`(?m)^func Test\w*\(\w* ?\*testing\.T\)`)

func goReport(t tree, sources []string) report {
	hasTest := func(file string) bool {
		built, _ := build.Default.MatchFile(filepath.Split(filepath.Join(t.root, file)))
		return built && t.anyMatches([]string{file}, goTestFunction)
	}
	if !slices.ContainsFunc(endingIn("_test.go", sources), hasTest) {
		return report{}
	}
	return report{arguments: " -json", before: " -count=1", results: []string{"stdout"}}
}

var (
	// These are whole scripts. An argument added to any other might go to another
	// program, or be taken for a file, as node does after the first one.
	vitestScript = lazyregexp.New(`^vitest( run)?( --(run|coverage|silent|globals|no-watch|watch=false))*$`)
	nodeScript   = lazyregexp.New(`^node( --(experimental-[\w-]+|no-warnings|enable-source-maps))* --test( --(experimental-[\w-]+|test-concurrency=\d+))*$`)

	vitestFile = lazyregexp.New(`\.(test|spec)\.[cm]?[jt]sx?$`)
	nodeFile   = lazyregexp.New(`((^|/)test(/.*|-[^/]*)?|[._-]test)\.[cm]?js$`)
	// A file that only asserts has no tests for node to name.
	nodeTestModule = lazyregexp.New(`\bnode:test\b`)

	vitestSettings = lazyregexp.New(`^vite(st)?\.(config|workspace)\.`)
	// Arguments would replace the reporters of the settings, and results would undo passWithNoTests.
	ownReporting = lazyregexp.New(`\b(reporters|outputFile|passWithNoTests)\b`)
)

func (w *jsWorkspace) report(dir string, d *draft) report {
	script := strings.TrimSpace(w.packages[dir].scriptOf(d))
	matching := func(testFile *lazyregexp.Regexp) []string {
		return slices.DeleteFunc(slices.Clone(w.ownFiles(dir)), func(file string) bool {
			return !testFile.MatchString(strings.TrimPrefix(file, dir+"/")) || strings.Contains(file, "node_modules/")
		})
	}
	var arguments string
	switch {
	case vitestScript.MatchString(script) && len(matching(vitestFile)) > 0 && !w.anyMatches(w.named(vitestSettings), ownReporting):
		arguments = " --reporter=default --reporter=junit --outputFile.junit=" + resultsFile
	case nodeScript.MatchString(script) && w.anyMatches(matching(nodeFile), nodeTestModule):
		arguments = " --test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=" + resultsFile
	default:
		return report{}
	}
	if w.manager() == "npm" { // the others pass arguments on by themselves
		arguments = " --" + arguments
	}
	return report{arguments: arguments, results: []string{resultsFolder}}
}

var (
	pytestFile     = lazyregexp.New(`^(test_.*|.*_test)\.py$`)
	pytestSettings = lazyregexp.New(`^(pyproject\.toml|\.?pytest\.(ini|toml)|setup\.cfg|tox\.ini)$`)
	ownJUnit       = lazyregexp.New(`junit-?xml`)
)

func pytestReport(t tree) report {
	if len(t.named(pytestFile)) == 0 || t.anyMatches(t.named(pytestSettings), ownJUnit) {
		return report{}
	}
	return report{arguments: " --junitxml=" + resultsFile, results: []string{resultsFolder}}
}

var (
	jvmTestFile = lazyregexp.New(`(^|/)src/test/.*Tests?\.(java|kt|groovy)$`)
	jvmTest     = lazyregexp.New(`@(Test|ParameterizedTest)\b`)

	mavenSettings  = lazyregexp.New(`^(pom\.xml|maven\.config)$`)
	gradleSettings = lazyregexp.New(`\.gradle(\.kts)?$`)
	// These move the reports, turn them off, or leave failures in those of a run that passes.
	mavenOwnReporting  = lazyregexp.New(`skipTests|maven\.test\.(skip|failure)|reportsDirectory|disableXmlReport|testFailureIgnore|invoker-plugin|<directory>[^<]*(target|build|out)`)
	gradleOwnReporting = lazyregexp.New(`junitXml|buildDir(ectory)?(\s*=|\.set)|testResultsDir|ignoreFailures|[Rr]etry`)
)

func mavenReport(t tree) report {
	return jvmReport(t, mavenSettings, mavenOwnReporting, "**/target/*-reports/TEST-*.xml")
}

func gradleReport(t tree) report {
	return jvmReport(t, gradleSettings, gradleOwnReporting, "**/build/test-results/*/TEST-*.xml")
}

func jvmReport(t tree, settings, ownReporting *lazyregexp.Regexp, results string) report {
	tests := slices.DeleteFunc(slices.Clone(t.below(top)), func(file string) bool { return !jvmTestFile.MatchString(file) })
	if !t.anyMatches(tests, jvmTest) || t.anyMatches(t.named(settings), ownReporting) {
		return report{}
	}
	return report{results: []string{results}}
}

// named returns the files, in any folder, whose name matches.
func (t tree) named(name *lazyregexp.Regexp) []string {
	return slices.DeleteFunc(slices.Clone(t.below(top)), func(file string) bool { return !name.MatchString(path.Base(file)) })
}
