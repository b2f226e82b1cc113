package scaffold

import (
	"path"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

var (
	justfiles = []string{"justfile", "Justfile", "JUSTFILE", ".justfile"}

	justImport = lazyregexp.New(`^import\??\s+['"](.+)['"]`)
	justModule = lazyregexp.New(`(?m)^mod\??\s+([\w-]+)`)
	// justText is a variable's value of several lines, which may look like recipes.
	justText    = lazyregexp.New("(?ms)^[^\\s#][^\n]*:=\\s*('''.*?'''|\"\"\".*?\"\"\"|```.*?```|'[^']*')")
	justLiteral = lazyregexp.New("\"[^\"]*\"|'[^']*'|`[^`]*`")
	justRecipe  = lazyregexp.New(`^@?([\w-]+)([^:]*):($|[^=][^#]*)`)
	// justArgument is a parameter with no default.
	justArgument = lazyregexp.New(`\s\+?\$?[\w-]+(\s|$)`)
	justName     = lazyregexp.New(`[\w:-]+`)
	justHiding   = lazyregexp.New(`\b(private|confirm)\b|^\[windows\]`)
	justCall     = lazyregexp.New(`^just ([^-].*)`)
)

func readJust(t tree, file string) (runner, error) {
	r := runner{command: "just", calls: justCall}
	text, err := r.readWhole(t, file, func(from, line string) []string {
		if imported := justImport.FindStringSubmatch(line); imported != nil {
			return t.glob(path.Join(path.Dir(from), imported[1]))
		}
		return nil
	})
	for _, module := range justModule.FindAllStringSubmatch(text, -1) {
		r.passOver(module[1], "it is a module of "+file+", and those are not read")
	}
	r.targets = justTargets(text)
	return r, err
}

func justTargets(text string) (targets []*target) {
	// next gathers the comment and the attributes above a recipe.
	current, next := &target{}, &target{}
	for line := range strings.SplitSeq(justText.ReplaceAllString(text, ""), "\n") {
		bare := justLiteral.ReplaceAllString(line, "''")
		switch recipe := justRecipe.FindStringSubmatch(bare); {
		case strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t"):
			current.script = append(current.script, readScript(line)...)
		case strings.HasPrefix(line, "# "):
			next.title = line[1:]
		case strings.HasPrefix(line, "["):
			next.hidden = next.hidden || justHiding.MatchString(bare)
		case recipe != nil:
			current, next = next, &target{}
			current.name, current.needs = recipe[1], justName.FindAllString(recipe[3], -1)
			current.hidden = current.hidden || current.name == "default" || justArgument.MatchString(recipe[2])
			current.takesArguments = strings.TrimSpace(recipe[2]) != ""
			targets = append(targets, current)
		default:
			next = &target{}
		}
	}
	return targets
}
