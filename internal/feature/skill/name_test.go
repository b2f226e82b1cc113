package skill

import (
	"strings"
	"testing"
)

func TestANameMayHave64CharactersAndALeadingDigit(t *testing.T) {
	for name, usable := range map[string]bool{
		"3d-models":             true,
		"7":                     true,
		strings.Repeat("a", 64): true,
		strings.Repeat("a", 65): false,
		"-draft":                false,
		"PDF":                   false,
		"v1.2":                  false,
	} {
		c := newCheckout(t)
		c.write(".agents/skills/"+name+"/SKILL.md", titled("Any"))
		if _, err := c.Get("skill." + name); (err == nil) != usable {
			t.Errorf("%s: got %v, want usable to be %t", name, err, usable)
		}
	}
}
