package results

import (
	"regexp"
	"strconv"

	"github.com/majordomus/majordomus/internal/execution"
)

const holdsNoTests = "It holds no test that ran."

var (
	// nodeTestFile matches the name that node --test gives a file: its absolute path, or a relative one.
	nodeTestFile = regexp.MustCompile(`^(/.*|(\S*/)?test(/\S*|-\S*)?|\S*[._-](test|spec))\.[cm]?[jt]s$`)
	nodePasses   = regexp.MustCompile(`^ pass (\d+) $`)
)

// isEmptyNodeFile reports whether t is a file without tests, which node --test writes as a test that passed.
func (t *junitCase) isEmptyNodeFile(suite junitSuite) bool {
	return t.class == nodeClass && suite.path == "" && !t.failed && !t.skipped && nodeTestFile.MatchString(t.name)
}

// saysNothingPassed reports whether a comment in the summary of node --test counts no pass but the empty files.
func saysNothingPassed(comment []byte, emptyFiles int) bool {
	match := nodePasses.FindSubmatch(comment)
	return match != nil && string(match[1]) == strconv.Itoa(emptyFiles)
}

// skipEmptySuites turns passes into skips, for a report whose summary counts no pass. Each is a `describe` with no test in it.
func skipEmptySuites(tests []execution.Test) {
	for i, test := range tests {
		if test.Outcome == execution.TestPassed {
			tests[i].Outcome, tests[i].Message = execution.TestSkipped, holdsNoTests
		}
	}
}
