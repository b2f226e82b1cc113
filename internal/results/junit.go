package results

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// maxDepth bounds how deep suites may lie within each other.
const maxDepth = 100

// nodeFailures matches a comment in the summary of node --test. Nothing else
// tells of a test that failed after its subtests passed.
var nodeFailures = regexp.MustCompile(`^ (fail|cancelled) [1-9]\d* $`)

// junit reads one file of JUnit XML.
type junit struct {
	collection *Collection
	decoder    *xml.Decoder
	// failed counts the failed tests so far, and excused the failures that a
	// suite may count although the runner does not: flaky tests, and those still to do.
	failed, excused int
	// emptyFiles counts the files that node --test found no tests in.
	emptyFiles int
}

type junitSuite struct {
	name string
	// path has the names of the suites round it too.
	path  string
	depth int
}

func (c *Collection) readJUnit(in *bufio.Reader, head []byte) error {
	decoder, err := newDecoder(in, head)
	if err != nil {
		return err
	}
	err = (&junit{collection: c, decoder: decoder}).document()
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case !ok:
		return err
	case strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return errCutOff
	}
	// The decoder's own message quotes the file, and could hold part of a secret.
	return fmt.Errorf("not well-formed XML at line %d; see that only the runner writes this file", syntax.Line)
}

// document reads every root, since some tools append one report to another.
func (j *junit) document() error {
	ending := errCutOff
	for {
		token, err := j.decoder.Token()
		if errors.Is(err, io.EOF) {
			return ending
		}
		if err != nil {
			return err
		}
		root, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		if name := root.Name.Local; ending != nil && name != "testsuites" && name != "testsuite" {
			return ErrNotResults
		}
		if err := j.suite(root, junitSuite{}); err != nil {
			return err
		}
		ending = nil
	}
}

// suite reads a testsuite, or any other element that may hold tests.
func (j *junit) suite(element xml.StartElement, parent junitSuite) error {
	suite := parent
	suite.depth++
	if suite.depth > maxDepth {
		return fmt.Errorf("suites lie more than %d deep; flatten them", maxDepth)
	}
	if element.Name.Local == "testsuite" {
		suite.name = attribute(element, "name")
		suite.path = joinNonEmpty(" > ", parent.path, suite.name)
	}
	before := *j
	declared := number(attribute(element, "failures")) + number(attribute(element, "errors"))
	var last *junitCase
	var summaryFails, nothingPassed bool
	first := len(j.collection.tests)
	for {
		token, err := j.decoder.Token()
		if err != nil {
			return errors.Join(err, j.add(last, suite))
		}
		switch token := token.(type) {
		case xml.StartElement:
			if last, err = j.child(token, suite, last); err != nil {
				return err
			}
		case xml.Comment:
			summaryFails = summaryFails || nodeFailures.Match(token)
			nothingPassed = nothingPassed || saysNothingPassed(token, j.emptyFiles-before.emptyFiles)
		case xml.EndElement:
			if err := j.add(last, suite); err != nil {
				return err
			}
			if nothingPassed {
				skipEmptySuites(j.collection.tests[first:])
			}
			countsFailure := summaryFails || declared > float64(j.excused-before.excused)
			if countsFailure && j.failed == before.failed {
				return j.failSuite(suite, "The runner counts a failure here, but names no failed test. See the log.")
			}
			return nil
		}
	}
}

// child reads an element of a suite. The last test is held back until it is
// plain that the next is not another attempt at it; child returns the one to hold.
func (j *junit) child(element xml.StartElement, suite junitSuite, last *junitCase) (*junitCase, error) {
	if element.Name.Local == "testcase" {
		test, err := j.testcase(element)
		if err != nil {
			return nil, errors.Join(err, j.add(last, suite))
		}
		if test.isEmptyNodeFile(suite) {
			j.emptyFiles++
			test.skipped, test.skipReason = true, holdsNoTests
		}
		if test.echoes(last) {
			return last, nil
		}
		if test.reruns(last, suite) {
			test.retried = true
			return test, nil
		}
		return test, j.add(last, suite)
	}
	if err := j.add(last, suite); err != nil {
		return nil, err
	}
	switch element.Name.Local {
	case "failure", "error":
		message, err := j.explanation(element)
		return nil, cmp.Or(err, j.failSuite(suite, message))
	case "properties", "system-out", "system-err":
		return nil, j.decoder.Skip()
	}
	return nil, j.suite(element, suite)
}

func (j *junit) add(test *junitCase, suite junitSuite) error {
	if test == nil {
		return nil
	}
	return j.collection.add(test.result(suite))
}

func (j *junit) failSuite(suite junitSuite, message string) error {
	j.failed++
	return j.collection.add(execution.Test{Suite: suite.path, Name: wholeSuite, Outcome: execution.TestFailed, Message: message})
}

// number reads a count or a time, as in 1,234.5 or 0,5. Anything else is 0.
func number(text string) float64 {
	text = strings.TrimSpace(text)
	if strings.LastIndex(text, ",") > strings.LastIndex(text, ".") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, ".", ""), ",", ".")
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	if err != nil {
		return 0
	}
	return value
}

func joinNonEmpty(separator, first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}
