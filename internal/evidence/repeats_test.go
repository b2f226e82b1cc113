package evidence

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
)

func TestAValidationRepeatsTheCommandsThatItSpellsOut(t *testing.T) {
	policy, err := config.Parse([]byte(`commands:
  test: {run: sh test.sh}
  vet: {run: [go, vet, two words]}
  web: {run: npm test, dir: web}
  both: {run: make a && make b}
  staged: {steps: [{name: one, run: make c}, {name: two, run: make d}]}
`))
	must(t, err)
	for validation, want := range map[string]string{
		"sh test.sh":                    "test",
		"sh  test.sh 2>&1 | tail -5":    "test",
		"sh test.sh 2>log":              "test",
		"(sh test.sh); echo done":       "test",
		"timeout 9 sh test.sh || true":  "test",
		"bash -c 'sh test.sh'":          "test",
		"sh test.sh one; sh test.sh":    "test",
		"go vet 'two words'":            "vet",
		"cd web && npm test":            "web",
		"make a && make b && echo fine": "both",
		"make a,make b":                 "both",
		"make c,make d":                 "staged",
		"cd web && sh test.sh":          "",
		"cd web; cd .. && sh test.sh":   "test",
		"make c":                        "",
		"npm test":                      "",
		"sh test.sh one":                "",
		"bash test.sh":                  "",
		"sh test.shell":                 "",
	} {
		input, err := json.Marshal(map[string]any{"validation": strings.Split(validation, ",")})
		must(t, err)
		x := execution.Execution{Capability: execution.ProveCapability, Input: input}
		if got := strings.Join(repeatedBy(x, policy), " "); got != want {
			t.Errorf("%q repeats %q, want %q", validation, got, want)
		}
	}
}
