package cli

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/spf13/pflag"

	"github.com/majordomus/majordomus/internal/capability"
)

// inputFlags declares flags that fill the fields of a capability's input. A flag's help is its
// field's description, so that is written once. A flag's default is the value that its variable has.
type inputFlags struct {
	set   *pflag.FlagSet
	input reflect.Type
	// field is the field's JSON name. If it is empty, that is the flag's name with _ for -.
	field string
}

func flagsFor[Input any](set *pflag.FlagSet) inputFlags {
	return inputFlags{set: set, input: reflect.TypeFor[Input]()}
}

// filling is for a flag that is not named as its field is.
func (f inputFlags) filling(field string) inputFlags {
	f.field = field
	return f
}

func (f inputFlags) toggle(to *bool, name string) {
	f.set.BoolVar(to, name, *to, f.help(name))
}

func (f inputFlags) text(to *string, name, placeholder string) *pflag.Flag {
	f.set.StringVar(to, name, *to, "")
	return f.describe(name, placeholder)
}

// list takes one item each time that the flag is given.
func (f inputFlags) list(to *[]string, name, placeholder string) {
	f.set.StringArrayVar(to, name, nil, "")
	f.describe(name, placeholder).Usage += "; repeatable"
}

// commaList also takes several items at once, with commas between them.
func (f inputFlags) commaList(to *[]string, name, placeholder string) {
	f.set.StringSliceVar(to, name, nil, "")
	f.describe(name, placeholder).Usage += "; repeatable"
}

// describe gives a declared flag its help, and the placeholder that stands for its value there.
func (f inputFlags) describe(name, placeholder string) *pflag.Flag {
	flag := f.set.Lookup(name)
	flag.Usage = f.help(name)
	named := namedValue{flag.Value, placeholder}
	if items, isList := flag.Value.(pflag.SliceValue); isList {
		flag.Value, flag.DefValue = namedList{named, items}, "" // or the help would say "(default [])"
	} else {
		flag.Value = named
	}
	return flag
}

// help panics if the field is missing or has no description, which any run of the program shows.
func (f inputFlags) help(name string) string {
	field := cmp.Or(f.field, strings.ReplaceAll(name, "-", "_"))
	description := descriptionOf(f.input, field)
	if description == "" {
		panic("--" + name + ": " + f.input.String() + " describes no field " + field)
	}
	return asClauses(description)
}

// descriptionOf reads the tag, as deriving a whole schema would slow every start of the program.
func descriptionOf(input reflect.Type, jsonName string) string {
	for i := range input.NumField() {
		field := input.Field(i)
		if field.Anonymous {
			if description := descriptionOf(field.Type, jsonName); description != "" {
				return description
			}
		} else if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == jsonName {
			return field.Tag.Get("jsonschema")
		}
	}
	return ""
}

// asClauses words sentences as the other flags' help is worded: "Its id. The default is 1." becomes "its id; the default is 1".
func asClauses(description string) string {
	sentences := strings.Split(strings.TrimSuffix(description, "."), ". ")
	for i, sentence := range sentences {
		sentences[i] = strings.ToLower(sentence[:1]) + sentence[1:]
	}
	return strings.Join(sentences, "; ")
}

// namedValue has a placeholder as its type, which is what pflag prints after a flag's name.
type namedValue struct {
	pflag.Value
	placeholder string
}

func (v namedValue) Type() string { return v.placeholder }

// namedList stays a SliceValue, so that a shell's completion offers the flag again.
type namedList struct {
	namedValue
	pflag.SliceValue
}

// limitFlag declares --limit and -n for a list that has up to capability.MaxPage items in a page.
func limitFlag(set *pflag.FlagSet, limit *int, usual int) {
	set.IntVarP(limit, "limit", "n", usual, "")
	flagsFor[capability.Page](set).describe("limit", "N").Usage += ", up to 1000"
}

func cursorFlag(set *pflag.FlagSet, cursor *string) {
	flagsFor[capability.Page](set).text(cursor, "cursor", "CURSOR")
}
