package config

import (
	"fmt"
	"strings"
)

const (
	maxOffered = 20
	maxTypos   = 2
	// maxGuessed bounds the words that are compared, as that takes quadratic time.
	maxGuessed = 64
)

// offer suggests the choice that a wrong word was probably meant to be, and
// lists the choices under a label.
func offer(wrong, label string, choices []string) string {
	listed := strings.Join(choices[:min(len(choices), maxOffered)], ", ")
	if len(choices) > maxOffered {
		listed += " and more"
	}
	suggestion := fmt.Sprintf("%s: %.1000s.", label, listed)

	guess, fewest := "", min(maxTypos, len(wrong)-1)+1
	for _, choice := range choices {
		if max(len(wrong), len(choice)) > maxGuessed {
			continue
		}
		if typos := editDistance(strings.ToLower(wrong), strings.ToLower(choice)); typos < fewest {
			guess, fewest = choice, typos
		}
	}
	if guess == "" {
		return suggestion
	}
	return fmt.Sprintf("Did you mean %q? %s", guess, suggestion)
}

// editDistance is Levenshtein's, over bytes.
func editDistance(a, b string) int {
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
