package results

import (
	"cmp"
	"encoding/xml"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// Classes that say nothing about a test.
const (
	nodeClass       = "test"
	jestLoadFailure = "Test suite failed to run"
)

// junitCase is what a testcase element says.
type junitCase struct {
	class, name, file string
	seconds           float64

	failed, skipped, todo, retried bool
	failure                        transcript
	skipReason, firstAttempt       string
	// printed is its output, where cargo-nextest may leave the cause of a failure.
	printed string
}

func (j *junit) testcase(element xml.StartElement) (*junitCase, error) {
	test := &junitCase{
		class:   attribute(element, "classname"),
		name:    attribute(element, "name"),
		file:    attribute(element, "file"),
		seconds: number(attribute(element, "time")),
	}
	switch strings.ToLower(attribute(element, "status")) {
	case "fail", "failed", "failure", "error":
		test.failed = true
	case "notrun", "disabled", "skipped":
		test.skipped = true
	}
	for {
		token, err := j.decoder.Token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := j.detail(token, test); err != nil {
				return nil, err
			}
		case xml.EndElement:
			if test.fails() {
				j.failed++
			} else if test.failed {
				j.excused++
			}
			return test, nil
		}
	}
}

func (j *junit) detail(element xml.StartElement, test *junitCase) (err error) {
	var text string
	switch element.Name.Local {
	case "failure", "error":
		text, err = j.explanation(element)
		test.failed = true
		test.failure.add(text+"\n\n", j.collection.mask)
	case "rerunFailure", "rerunError":
		err = j.decoder.Skip()
		test.failed = true
	case "flakyFailure", "flakyError":
		text, err = j.explanation(element)
		j.excused++
		test.retried = true
		test.firstAttempt = cmp.Or(test.firstAttempt, text)
	case "skipped":
		test.skipReason, err = j.explanation(element)
		test.skipped = true
		test.todo = attribute(element, "type") == "todo"
	case "system-out", "system-err":
		if !test.failed {
			return j.decoder.Skip()
		}
		text, err = j.explanation(element)
		test.printed = cmp.Or(text, test.printed)
	default:
		err = j.decoder.Skip()
	}
	return err
}

// explanation returns an element's message and its text, saying neither twice.
func (j *junit) explanation(element xml.StartElement) (string, error) {
	text, err := j.text()
	if err != nil {
		return "", err
	}
	message := attribute(element, "message")
	switch {
	// node --test joins the lines of its message, and so could disguise a secret.
	case text != "" && attribute(element, "type") == "testCodeFailure":
		return text, nil
	case strings.TrimSpace(text) == "":
		return message, nil
	// gotestsum's message is always "Failed".
	case message == "Failed", strings.Contains(text[:min(len(text), len(message)+shortMessage)], message):
		return text, nil
	}
	return message + "\n" + text, nil
}

// text reads to the end of an element, and returns its own text and its stackTrace.
func (j *junit) text() (string, error) {
	var text transcript
	mask := func(raw string) string { return j.collection.mask(original(raw)) }
	for depth := 1; depth > 0; {
		token, err := j.decoder.Token()
		if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.CharData:
			text.add(string(token), mask)
		case xml.EndElement:
			depth--
		case xml.StartElement:
			if token.Name.Local == "stackTrace" {
				depth++
			} else if err := j.decoder.Skip(); err != nil {
				return "", err
			}
		}
	}
	return original(text.String()), nil
}

// reruns reports whether t is another attempt at the last test. pytest-rerunfailures writes each
// failed attempt as a bare testcase. With other runners, a repeated name may be another test.
func (t *junitCase) reruns(last *junitCase, suite junitSuite) bool {
	return suite.name == "pytest" && last != nil && !last.failed && !last.skipped && last.class == t.class && last.name == t.name
}

// echoes reports whether t only repeats the last failure, as jest-junit does for a file that could not load.
func (t *junitCase) echoes(last *junitCase) bool {
	return t.class == jestLoadFailure && last != nil && last.fails() && last.class == t.class && last.name == t.name
}

// fails reports whether the test's failure counts. As in node --test, that of a test marked "todo" does not.
func (t *junitCase) fails() bool { return t.failed && !t.todo }

func (t *junitCase) result(suite junitSuite) execution.Test {
	test := execution.Test{Suite: t.suite(suite), Name: t.name, DurationMS: milliseconds(t.seconds)}
	switch {
	case t.fails():
		test.Outcome, test.Message = execution.TestFailed, t.failure.String()
		if strings.TrimSpace(test.Message) == "" {
			test.Message = t.printed
		}
	case t.skipped:
		test.Outcome = execution.TestSkipped
		// node --test writes "true" where no reason was given.
		if t.skipReason != "true" {
			test.Message = t.skipReason
		}
	default:
		test.Outcome = execution.TestPassed
		test.Retried, test.Message = t.retried, t.firstAttempt
	}
	return test
}

// suite is the test's class, unless that says nothing.
func (t *junitCase) suite(suite junitSuite) string {
	switch t.class {
	case "", nodeClass:
		return suite.path
	case t.name, jestLoadFailure: // jest-junit repeats the name
		return cmp.Or(t.file, suite.path, t.class)
	}
	return t.class
}
