package scaffold

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

const jsManifest = "package.json"

// What the text of a package.json script says about it.
var (
	endlessScript = regexp.MustCompile(`--watch(All)?(\s|$)|\bnodemon\b|\btsc\b.* -w\b|\bcypress open\b|--ui\b|no test specified`)
	writerScript  = regexp.MustCompile(`--(write|fix)(\s|$)`)
	lookingScript = regexp.MustCompile(`--(check|list-different)\b`)
	proseScript   = regexp.MustCompile(`\b(prettier|dprint|oxfmt|markdownlint|remark|cspell|textlint)\b`)
	// The package manager runs these by itself.
	lifecycleScript = regexp.MustCompile(`^(prepare|prepublishOnly|(pre|post)?(install|uninstall|pack|version)|(pre|post)publish)$`)
)

// jsPackage is a package.json. Fields that take several forms are left untyped.
type jsPackage struct {
	Name, PackageManager string
	Scripts              map[string]any
	Workspaces           any

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]any
	Main, Module, Types, Exports, Bin                                     any
}

func readPackage(t tree, dir string) (p jsPackage, err error) {
	file := path.Join(dir, jsManifest)
	text, err := t.read(file)
	if err != nil {
		return p, err
	}
	if err := json.Unmarshal([]byte(text), &p); err != nil {
		return p, broken(file, err)
	}
	return p, nil
}

func findJavaScript(t tree) (drafts []*draft, err error) {
	for _, dir := range outermost(t.projects(jsManifest)) {
		w, err := readJSWorkspace(t, dir)
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, w.drafts()...)
	}
	return drafts, nil
}

func (p jsPackage) script(name string) string {
	script, _ := p.Scripts[name].(string)
	return script
}

// drafts has a command for each script that ends, and that a person would start.
func (p jsPackage) drafts(manager string) (drafts []draft) {
	isHook := func(name, prefix string) bool {
		hooked, ok := strings.CutPrefix(name, prefix)
		return ok && p.Scripts[hooked] != nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.Scripts)) {
		script := p.script(name)
		d, ok := guess(manager+" run", name)
		if !ok || script == "" || endlessScript.MatchString(script) || lifecycleScript.MatchString(name) || isHook(name, "pre") || isHook(name, "post") {
			continue
		}
		d.writes = writerScript.MatchString(script) || d.writes && !lookingScript.MatchString(script)
		d.readsProse = proseScript.MatchString(script)
		drafts = append(drafts, d)
	}
	return drafts
}

func (p jsPackage) hasDependencies() bool {
	return len(p.Dependencies)+len(p.DevDependencies)+len(p.PeerDependencies)+len(p.OptionalDependencies) > 0
}

// leaves returns all the text in a JSON value.
func leaves(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, leaves(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, leaves(value[key])...)
		}
	}
	return texts
}
