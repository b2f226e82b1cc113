package config

import (
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/internal/text/typo"
)

// maxOffered is how many choices an error lists. It is enough for all the keys of a command.
const maxOffered = 30

// offer suggests the choice that a wrong word was probably meant to be, and
// lists the choices under a label.
func offer(wrong, label string, choices []string) string {
	listed := strings.Join(choices[:min(len(choices), maxOffered)], ", ")
	if len(choices) > maxOffered {
		listed += " and more"
	}
	suggestion := fmt.Sprintf("%s: %.1000s.", label, listed)

	guess := typo.Closest(wrong, choices...)
	if guess == "" {
		return suggestion
	}
	return fmt.Sprintf("Did you mean %q? %s", guess, suggestion)
}
