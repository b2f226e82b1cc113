package plan

import (
	"strings"
	"unicode"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

// testPrefix begins a token that stands for one test.
const testPrefix = "test_"

// namesTest reports whether a token is a test's name. Only letters and digits count, in any case, and a name may
// lack the token's "test_". A subtest, and a test with parameters, also has the name of the test that it is part of.
func namesTest(token, name string) bool {
	whole, short := letters(token), letters(strings.TrimPrefix(token, testPrefix))
	is := func(name string) bool {
		key := letters(name)
		return short != "" && (key == whole || key == short)
	}
	if is(name) {
		return true
	}
	for i, r := range name {
		if unicode.IsSpace(r) {
			break // in a title, these signs are only punctuation
		}
		if strings.ContainsRune("/[(", r) && is(withoutGroups(name[:i])) {
			return true
		}
	}
	// What is in brackets is a parameter, and may look like anything.
	return !strings.Contains(name, "[") && is(withoutGroups(name))
}

// withoutGroups drops the modules, classes or describe blocks before a test's own name.
func withoutGroups(name string) string {
	for _, separator := range []string{"::", " > ", " › "} {
		if at := strings.LastIndex(name, separator); at >= 0 {
			name = name[at+len(separator):]
		}
	}
	return name
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// roughPattern is a LIKE pattern that every name of a token fits, so that SQLite can drop most others.
func roughPattern(token string) string {
	const mostLetters = 200
	pattern := []byte{'%'}
	for _, r := range letters(strings.TrimPrefix(token, testPrefix)) {
		if r <= unicode.MaxASCII && len(pattern) < 2*mostLetters {
			pattern = append(pattern, byte(r), '%')
		}
	}
	return string(pattern)
}

// testFinder finds the tests that tokens name. It caches their ids, so make one for each request.
type testFinder struct {
	view  store.View
	names map[[2]string][]int64
}

func newTestFinder(view store.View) testFinder {
	return testFinder{view: view, names: map[[2]string][]int64{}}
}

// nameIDs returns the ids of the tests that a token names, among all that a capability's runs have reported.
func (f testFinder) nameIDs(capability, token string) (ids []int64, err error) {
	key := [2]string{capability, token}
	if ids, known := f.names[key]; known {
		return ids, nil
	}
	ids, err = f.view.TestNamesLike(capability, roughPattern(token), func(name string) bool { return namesTest(token, name) })
	if err == nil {
		f.names[key] = ids
	}
	return ids, err
}

// find returns the worst of a run's own tests that a token names: failed, then skipped, then passed.
// It is nil if there is none. pruned says that only the run's failures are still known.
func (f testFinder) find(row store.Row, token string) (worst *execution.Test, pruned bool, err error) {
	if row.Execution.Tests == nil {
		return nil, false, nil
	}
	ids, err := f.nameIDs(row.Execution.Capability, token)
	if err != nil {
		return nil, false, err
	}
	return f.view.WorstResultOf(row, ids)
}
