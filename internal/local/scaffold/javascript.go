package scaffold

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

const jsManifest = "package.json"

var (
	// scriptCall starts other scripts of the same package.
	scriptCall = lazyregexp.New(`^(?:(?:npm|pnpm|yarn|bun)(?: run| run-script)?(?: -s| --silent)? |run-[sp] |npm-run-all2? |node --run )([^-].*|-[sp] .*|--(?:parallel|serial) .*)`)
	// The package manager runs these by itself.
	lifecycleScript = lazyregexp.New(`^(prepare|prepublishOnly|(pre|post)?(install|uninstall|pack|version)|(pre|post)publish)$`)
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

func (p jsPackage) scriptOf(d *draft) string {
	return p.script(d.run[strings.LastIndex(d.run, " ")+1:])
}

// drafts has a command for each script that ends, and that a person would start.
func (p jsPackage) drafts(manager string) []draft {
	isHook := func(name, prefix string) bool {
		hooked, ok := strings.CutPrefix(name, prefix)
		return ok && p.Scripts[hooked] != nil
	}
	r := runner{command: manager + " run", calls: scriptCall}
	for _, name := range slices.Sorted(maps.Keys(p.Scripts)) {
		text := p.script(name)
		isStub := text == "" || strings.Contains(text, "no test specified")
		hooks := slices.DeleteFunc([]string{"pre" + name, "post" + name}, func(hook string) bool { return p.script(hook) == "" })
		r.targets = append(r.targets, &target{
			name: name, script: readScript(text), needs: hooks,
			hidden: isStub || lifecycleScript.MatchString(name) || isHook(name, "pre") || isHook(name, "post"),
		})
	}
	return r.drafts()
}

func (p jsPackage) hasDependencies() bool {
	return len(p.Dependencies)+len(p.DevDependencies)+len(p.PeerDependencies)+len(p.OptionalDependencies) > 0
}
