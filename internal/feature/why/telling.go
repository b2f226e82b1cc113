package why

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/screen"
)

// gap stands for what was left out.
const gap = "…"

const (
	linesBefore = 2
	linesAfter  = 4
	// lastLines are always told, as most tools sum up there.
	lastLines = 2
	mostLines = 30
	// mostCandidates bounds the work on a log that is all errors.
	mostCandidates = 200
)

var (
	// cause matches how compilers, runtimes and test runners say what went wrong.
	cause = regexp.MustCompile(`^\s*(?:panic:|fatal(?: error)?:|--- FAIL|not ok |E {2,}|FAILED |[✗✕✖×●] )` +
		`|(?i:\berror)(?:\[\w+\]| [A-Z]+\d+)?:|\w(?:Error|Exception)(?::| \[)|\[ERROR\]|^\s+\d+:\d+\s+error ` +
		`|^\S+\.\w+:\d+(?::\d+)?: |panicked at|undefined reference|Segmentation fault|DATA RACE|: (?:command )?not found`)
	// trouble matches vaguer words of failure, anywhere in a line.
	trouble = regexp.MustCompile(`(?i)(?:^|[^\w/.-])(?:errors?|err!|fail(?:ed|ures?|s)?|fatal|exception|denied|refused|cannot|no such|not found|timed out|killed)(?:$|[^\w/-])`)
	// harmless matches lines that have such words and report nothing wrong.
	harmless = regexp.MustCompile(`(?i)^\s*(?:ok\b|pass|--- (?:pass|skip)|=== |[✓✔√])|\bwarn(?:ing)?\b[:\]]|: note:|\b(?:0|no) (?:errors?|fail\w*)|(?:\.\.\. ok|passed)$`)
)

// clues are substrings, in lower case, of what cause and trouble match. They are a cheap filter before those patterns.
var clues = []string{
	"err", "fail", "fatal", "panic", "exception", "not ", "denied", "refused", "no such", "timed out", "killed",
	"undefined", "fault", "race", "e  ", "✗", "✕", "✖", "×", "●",
}

func hasClue(line string) bool {
	lower := strings.ToLower(line)
	word, _, _ := strings.Cut(line, " ")
	return (strings.HasSuffix(word, ":") && strings.Contains(word, ".")) || slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) })
}

// telling picks about size bytes of the lines that best explain a failure: the first causes with their context,
// then other signs of trouble. If there are none, it takes the last lines.
func telling(lines []string, size int) []string {
	lines = withoutNoise(lines)
	picked := map[int]bool{}
	pick := func(i int) bool {
		if i < 0 || i >= len(lines) || picked[i] {
			return true
		}
		cost := min(len(lines[i]), lineSize) + 1
		if cost > size || len(picked) == mostLines {
			return false
		}
		picked[i], size = true, size-cost
		return true
	}

	signs := signsIn(lines)
	if len(signs) > 0 {
		pick(signs[0])
	}
	for i := range lastLines {
		pick(len(lines) - 1 - i)
	}
	for _, sign := range signs {
		if !pick(sign) {
			break
		}
		for i := 1; i <= linesAfter; i++ {
			pick(sign + i)
		}
		for i := 1; i <= linesBefore; i++ {
			pick(sign - i)
		}
	}
	for i := len(lines) - 1; len(signs) == 0 && i >= 0; i-- {
		if !pick(i) {
			break
		}
	}

	var told []string
	for _, i := range slices.Sorted(maps.Keys(picked)) {
		if i > 0 && !picked[i-1] {
			told = append(told, gap)
		}
		told = append(told, clip(lines[i], lineSize))
	}
	return slices.Compact(told)
}

// foreignFrame matches the lines of a stack that lie in a runtime or a test runner, and would crowd out the project's own.
var foreignFrame = regexp.MustCompile(`^(?:created by )?(?:testing|runtime)\.|^panic\(|^\t\S*/src/(?:testing|runtime)/\w+\.go:` +
	`|^\s+at (?:(?:java\.base/|org\.junit\.)|.*(?:node:internal|/node_modules/))`)

// withoutNoise drops empty and repeated lines, and puts a gap in place of foreign stack frames.
func withoutNoise(lines []string) (kept []string) {
	for _, line := range lines {
		if foreignFrame.MatchString(line) {
			kept = append(kept, gap)
		} else if line != "" {
			kept = append(kept, line)
		}
	}
	return slices.Compact(kept)
}

// signsIn returns the indexes of the lines that point to a failure, the clearest first. A repeated line counts once.
func signsIn(lines []string) []int {
	var causes, others []int
	seen := map[string]bool{}
	for i, line := range lines {
		line = line[:min(len(line), 2*lineSize)]
		if seen[line] || !hasClue(line) || harmless.MatchString(line) {
			continue
		}
		if cause.MatchString(line) {
			causes = append(causes, i)
			seen[line] = true
		} else if trouble.MatchString(line) {
			others = append(others, i)
			seen[line] = true
		}
		if len(causes) == mostCandidates {
			break
		}
	}
	// A vague word tells more the nearer it is to the end.
	slices.Reverse(others)
	return append(causes, first(others, mostCandidates)...)
}

// shown returns the lines of a log as a terminal showed them. Very long ones are cut.
func shown(text string) []string {
	const width = 1000
	return screen.Lines(text, width)
}
