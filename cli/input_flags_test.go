package cli

import (
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/feature/plan"
)

func TestAFlagTakesItsHelpFromItsField(t *testing.T) {
	type input struct {
		MovedTo string   `json:"moved_to,omitempty" jsonschema:"Where HEAD went. A prefix is enough."`
		Facts   []string `json:"facts" jsonschema:"What you saw."`
		capability.Page
	}
	var in input
	set := pflag.NewFlagSet("test", pflag.ContinueOnError)
	flags := flagsFor[input](set)
	flags.text(&in.MovedTo, "moved-to", "COMMIT")
	flags.filling("facts").list(&in.Facts, "fact", "TEXT")
	flags.text(&in.Cursor, "cursor", "CURSOR")

	const want = "--cursor CURSOR the next_cursor of the page before " +
		"--fact TEXT what you saw; repeatable " +
		"--moved-to COMMIT where HEAD went; a prefix is enough"
	if got := strings.Join(strings.Fields(set.FlagUsages()), " "); got != want {
		t.Errorf("the help is %q, want %q", got, want)
	}
	if err := set.Parse([]string{"--moved-to", "1a2b", "--fact", "a,b", "--fact", "c"}); err != nil {
		t.Fatal(err)
	}
	if filled := (input{MovedTo: "1a2b", Facts: []string{"a,b", "c"}}); !reflect.DeepEqual(in, filled) {
		t.Errorf("the input is %+v, want %+v", in, filled)
	}
}

func TestPlanEditSendsAnEmptiedKeyAsItsOwnType(t *testing.T) {
	var definition plan.Definition
	set := pflag.NewFlagSet("test", pflag.ContinueOnError)
	definitionFlags(set, &definition)
	if err := set.Parse([]string{"--why=", "--depends-on=", "--scope=", "--criterion", "It holds"}); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"why": "", "depends_on": []string{}, "scope": []string{}, "acceptance_criteria": []string{"It holds"}}
	if got := givenKeys(set, definition); !reflect.DeepEqual(got, want) {
		t.Errorf("the keys are %#v, want %#v", got, want)
	}
}
