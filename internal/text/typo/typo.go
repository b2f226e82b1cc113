// Package typo tells which word a misspelt one was meant to be.
package typo

import "strings"

const (
	maxTypos = 2
	// maxGuessed bounds the words that are compared, as that takes quadratic time.
	maxGuessed = 64
)

// Closest returns the choice that is fewest typos away from wrong, or "" if none is near.
func Closest(wrong string, choices ...string) string {
	guess := ""
	// A guess has fewer typos than this, so a short word cannot be replaced whole.
	fewest := min(maxTypos+1, len(wrong))
	for _, choice := range choices {
		if max(len(wrong), len(choice)) > maxGuessed {
			continue
		}
		if typos := distance(strings.ToLower(wrong), strings.ToLower(choice)); typos < fewest {
			guess, fewest = choice, typos
		}
	}
	return guess
}

// distance is Levenshtein's, over bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
