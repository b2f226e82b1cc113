package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// ParamPrefix starts the name of the variable that carries a parameter.
const ParamPrefix = "PARAM_"

// ParamType is a parameter's type, named as in JSON Schema.
type ParamType string

// The types of parameter.
const (
	String  ParamType = "string"
	Integer ParamType = "integer"
	Boolean ParamType = "boolean"
)

// Param is one input of a command. Its default and enum are the text that the
// command would get: an integer in plain decimal, a boolean as true or false.
type Param struct {
	Name        string
	Type        ParamType
	Description string
	// Default is nil for a parameter that is required.
	Default *string
	Enum    []string
	Pattern *regexp.Regexp
	Secret  bool
}

// Variable returns the name under which the command gets the parameter.
func (p Param) Variable() string {
	return ParamPrefix + strings.ToUpper(strings.ReplaceAll(p.Name, "-", "_"))
}

var (
	paramPattern   = lazyregexp.New(`^[A-Za-z][\w-]{0,63}$`)
	integerPattern = lazyregexp.New(`^(?:\+|(-))?0*(\d+)$`)
	reservedParams = []string{"PARAM_REF", "PARAM_IDEMPOTENCY_KEY"}
)

func readParams(v value) ([]Param, error) {
	owners := map[string]string{}
	return named(func(name string, v value) (Param, error) {
		p := Param{Name: name, Type: String}
		switch variable := p.Variable(); {
		case !paramPattern.MatchString(name):
			return p, v.errorf("%.80q cannot name a parameter", name).
				Suggest("Use up to 64 letters, digits, underscores and hyphens, starting with a letter.")
		case slices.Contains(reservedParams, variable):
			return p, v.errorf("the parameter name %q is reserved", name).Suggest("Choose another name.")
		case owners[variable] != "":
			return p, v.errorf("the parameters %q and %q would both arrive as %s", owners[variable], name, variable).Suggest("Rename one of them.")
		}
		owners[p.Variable()] = name
		err := p.read(v)
		return p, err
	})(v)
}

func (p *Param) read(v value) error {
	if v.kind == scalar || v.kind == list {
		return v.errorf("%s must be a mapping, not %s", v.path, v.kind).Suggest("Write it like `{type: string, default: main}`.")
	}
	// Each field is checked against those before it.
	return v.fields(
		field{"type", into(&p.Type, oneOf(String, Integer, Boolean))},
		field{"description", into(&p.Description, prose)},
		field{"secret", into(&p.Secret, p.readSecret)},
		field{"pattern", into(&p.Pattern, p.readPattern)},
		field{"enum", into(&p.Enum, p.readEnum)},
		field{"default", into(&p.Default, p.readDefault)},
	)
}

func (p *Param) readSecret(v value) (bool, error) {
	secret, err := boolean(v)
	if secret && p.Type != String {
		return false, v.errorf("%s needs the type string", v.path).Suggest("Remove the parameter's `type`.")
	}
	return secret, err
}

func (p *Param) readPattern(v value) (*regexp.Regexp, error) {
	if p.Type != String {
		return nil, v.errorf("%s needs the type string", v.path).Suggest("Remove it, or use `enum`.")
	}
	source, err := text(v)
	if err != nil {
		return nil, err
	}
	pattern, err := regexp.Compile(source)
	if err != nil {
		return nil, v.errorf("%s is wrong: %.200s", v.path, err).Suggest("Use RE2 syntax, which has no look-around or back-reference.")
	}
	return pattern, nil
}

func (p *Param) readEnum(v value) ([]string, error) {
	if v.kind != list || len(v.items) == 0 {
		return nil, v.errorf("%s must be a list of one value or more", v.path).Suggest("Write it like `[debug, release]`.")
	}
	seen := map[string]bool{}
	return listOf(func(v value) (string, error) {
		choice, err := p.readValue(v)
		if err == nil && seen[choice] {
			err = v.errorf("%s repeats %.80q", v.path, choice).Suggest("List each value once.")
		}
		seen[choice] = true
		return choice, err
	})(v)
}

func (p *Param) readDefault(v value) (*string, error) {
	given, err := p.readValue(v)
	if err == nil && p.Enum != nil && !slices.Contains(p.Enum, given) {
		err = v.errorf("%s is %.80q, which is not in its enum", v.path, given).Suggest("%s", offer(given, "Allowed values", p.Enum))
	}
	return &given, err
}

// readValue reads a value that the parameter could take.
func (p *Param) readValue(v value) (string, error) {
	given, err := text(v)
	switch {
	case err != nil:
		return "", err
	case p.Secret:
		return "", v.errorf("%s would publish the value of a secret", v.path).
			Suggest("A secret parameter has no default or enum. For a fixed value, use the command's `secrets`.")
	case p.Type == Boolean:
		truth, err := boolean(v)
		return strconv.FormatBool(truth), err
	case p.Type == Integer:
		parts := integerPattern.FindStringSubmatch(given)
		if parts == nil {
			return "", v.errorf("%s must be an integer, not %.80q", v.path, given).Suggest("Write it in decimal digits, or change the type.")
		}
		if parts[2] == "0" {
			return "0", nil
		}
		return parts[1] + parts[2], nil
	case p.Pattern != nil && !p.Pattern.MatchString(given):
		return "", v.errorf("%s is %.80q, which does not match its pattern", v.path, given).Suggest("Change one of the two.")
	}
	return given, nil
}
