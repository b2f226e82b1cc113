package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/envelope"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/process"
	"github.com/majordomus/majordomus/internal/results"
	"github.com/majordomus/majordomus/internal/text/glob"
)

// expectedResults are the places where one run of a command may leave its tests' results.
type expectedResults struct {
	command    *config.Command
	collection *results.Collection
	inCheckout outputs
	// inFolder has no root where no folder could be made.
	inFolder outputs
	// stdout is nil unless results are read from there.
	stdout io.WriteCloser
	// earlier has, by path, what each file held after each step but the last.
	earlier map[string][]written
}

// expectResults makes the results folder, and notes which result files exist before the run. Close what it returns.
func expectResults(root string, command *config.Command, mask func(string) string) (*expectedResults, error) {
	folder, err := os.MkdirTemp("", "majordomus-results-")
	if err != nil && len(command.Results) > 0 {
		return nil, fault.New(fault.Unavailable, "%s has no folder for its results: %v", command.Name, err).Suggest("Set TMPDIR to a folder that can be written.")
	}
	patterns := map[config.ResultSourceKind][]glob.Pattern{config.InResultsFolder: {{Entry: "."}}}
	for _, source := range command.Results {
		patterns[source.Kind] = append(patterns[source.Kind], source.Files)
	}
	expected := &expectedResults{command: command, collection: results.NewCollection(mask), inCheckout: lookAt(root, patterns[config.InCheckout])}
	expected.earlier = map[string][]written{}
	if err == nil {
		expected.inFolder = outputs{root: folder, patterns: patterns[config.InResultsFolder]}
	}
	return expected, nil
}

func (e *expectedResults) close() {
	_ = os.RemoveAll(e.inFolder.root) // it is a temporary folder
}

// attach tells the steps of their folder, and listens to their stdout if that has the results.
func (e *expectedResults) attach(spec *process.Spec) {
	if e.inFolder.root != "" {
		spec.Env = append(slices.Clip(spec.Env), config.ResultsVariable+"="+e.inFolder.root)
	}
	if slices.Contains(e.command.Results, config.ResultSource{Kind: config.OnStdout}) {
		e.stdout = e.collection.Stream(spec.Stdout)
		spec.Stdout, spec.Screen = e.stdout, false
	}
}

// objection is a reason why an exit code of 0 is no pass.
type objection struct {
	code string
	// clause follows "but".
	clause     string
	suggestion string
}

// conclude reads a run's test results, and returns the run's final error. ran is the error of its steps.
// With `results` declared, a run that exited with 0 fails if they are missing, empty or show a failure.
func (e *expectedResults) conclude(reporter capability.Reporter, harvest *envelope.Harvest, ran error) error {
	found := e.read()
	if ran != nil && !fault.Is(ran, fault.CommandFailed) && !fault.Is(ran, fault.Timeout) {
		return ran
	}
	// Incomplete results are kept only for a run that fails, which they help to explain. On a pass, the missing tests would seem deleted.
	tests := e.collection.Tests()
	failsIfIncomplete := ran != nil || len(e.command.Results) > 0
	isWhole := found.sources > 0 && found.objection == nil
	if isWhole || (failsIfIncomplete && len(tests) > 0 && !found.pastLimit) {
		harvest.KeepTests(tests)
	}
	if len(found.others) > 0 {
		reporter.Diagnose(execution.Diagnostic{
			Severity: execution.SeverityInfo, Code: "not_results",
			Summary: "These files are neither JUnit XML nor the output of `go test -json`, and were passed over: " + git.ListPaths(found.others),
		})
	}

	against := found.objection
	if against == nil && ran == nil && harvest.Tests != nil {
		against = objectTo(*harvest.Tests, e.command.Name)
	}
	if against == nil {
		return ran
	}
	decides := ran == nil && len(e.command.Results) > 0
	diagnostic := execution.Diagnostic{Severity: execution.SeverityWarning, Code: against.code, Summary: "The run ended, but " + against.clause + ".", Suggestion: against.suggestion}
	if ran == nil && !decides {
		diagnostic.Suggestion += " With `results` declared, such a run fails."
	}
	if decides {
		diagnostic.Severity = execution.SeverityError
		ran = fault.New(fault.CommandFailed, "%s exited with code 0, but %s", e.command.Name, against.clause).Suggest("%s", against.suggestion)
	}
	reporter.Diagnose(diagnostic)
	return ran
}

func objectTo(counts execution.TestCounts, command string) *objection {
	switch {
	case counts.Failed > 0:
		return &objection{"tests_failed", fmt.Sprintf("%d of its %d tests failed", counts.Failed, counts.Total()),
			"`majordomus why` names them. Look for a pipe or an option that hides the runner's exit code."}
	case counts.Passed == 0 && counts.Skipped > 0:
		return &objection{"no_tests", fmt.Sprintf("no test ran: all %d were skipped", counts.Skipped), "Give the tests what they need to run."}
	case counts.Passed == 0:
		return &objection{"no_tests", "no test ran", "Check the runner's filter and folder. If " + command + " has no tests, give it no `results`."}
	}
	return nil
}

// reading is what became of the search for results.
type reading struct {
	// sources counts the files and streams that held results.
	sources int
	// others are the files that held something else.
	others    []string
	pastLimit bool
	// objection is the first thing that was missing or unreadable.
	objection *objection
}

func (e *expectedResults) read() (found reading) {
	if e.stdout != nil {
		if err := e.stdout.Close(); errors.Is(err, results.ErrNotResults) {
			found.objection = &objection{"results_missing", "its stdout has no results", "Run `go test` with -json."}
		} else {
			found.note("its stdout", err)
		}
	}
	e.readFiles(config.InResultsFolder, e.inFolder, &found)
	e.readFiles(config.InCheckout, e.inCheckout, &found)
	return found
}

func (e *expectedResults) readFiles(kind config.ResultSourceKind, in outputs, found *reading) {
	var fresh, leftOver []string
	for _, file := range in.now() {
		if found.pastLimit {
			return
		}
		if file.leftOver {
			leftOver = append(leftOver, file.path)
			continue
		}
		if err := e.readFile(in, file); errors.Is(err, results.ErrNotResults) {
			found.others = append(found.others, file.path)
		} else {
			fresh = append(fresh, file.path)
			found.note(git.QuotePath(file.path), err)
			if e.wasOverwritten(in, file) {
				found.objection = cmp.Or(found.objection, overwritten(file))
			}
		}
	}
	for _, source := range e.command.Results {
		if source.Kind == kind && !source.Files.LeavesOut && !slices.ContainsFunc(fresh, source.Files.Covers) {
			found.objection = cmp.Or(found.objection, missing(source, slices.ContainsFunc(leftOver, source.Files.Covers)))
		}
	}
}

func (e *expectedResults) readFile(in outputs, file output) error {
	content, err := in.open(file)
	if err != nil {
		return err
	}
	defer content.Close()
	return e.collection.Read(content)
}

// note records how the reading of one file or stream ended.
func (r *reading) note(name string, err error) {
	const split = "Split the tests over several commands, or have the runner write less of their output."
	switch {
	case errors.Is(err, results.ErrTooMany):
		r.pastLimit, r.objection = true, &objection{"results_too_large", fmt.Sprintf("its results have over %d tests, which is the limit", execution.MaxTests), split}
	case errors.Is(err, results.ErrTooLarge):
		r.pastLimit, r.objection = true, &objection{"results_too_large", fmt.Sprintf("its results have over %d MiB, which is the limit", results.MaxBytes>>20), split}
	case err != nil:
		unreadable := &objection{"results_unreadable", fmt.Sprintf("the results in %s are unreadable: %v", name, err), "Check that the runner finishes writing them before the command ends."}
		r.objection = cmp.Or(r.objection, unreadable)
	default:
		r.sources++
	}
}

func overwritten(file output) *objection {
	return &objection{"results_missing", "some of its results are missing: a later step overwrote " + git.QuotePath(file.path),
		"Give each step a file of its own."}
}

func missing(source config.ResultSource, hasLeftOver bool) *objection {
	if hasLeftOver {
		return &objection{"results_missing", fmt.Sprintf("its results are missing: %s is left from an earlier run", source),
			"Have the runner write its results on every run, and turn off its cache of them."}
	}
	return &objection{"results_missing", fmt.Sprintf("its results are missing: it wrote none to %s", source),
		"Have the runner write JUnit XML there. A glob starts at the repository's root, whatever `dir` is."}
}
