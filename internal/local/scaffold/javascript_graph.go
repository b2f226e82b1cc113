package scaffold

import (
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// link works out which packages use which. named has each member's folder by its name.
func (w *jsWorkspace) link(named map[string]string) {
	w.uses, w.buildOrder = map[string][]string{}, map[string][]string{}
	// Packages may form a cycle, and needs may not. The surest links come first, so a cycle is broken at its weakest.
	for _, find := range []func(dir string) []string{
		func(dir string) []string { return w.declared(dir, named, w.packages[dir].Dependencies) },
		func(dir string) []string {
			p := w.packages[dir]
			return w.declared(dir, named, p.PeerDependencies, p.OptionalDependencies, p.DevDependencies)
		},
		func(dir string) []string { return w.imported(dir, named) },
	} {
		for _, dir := range w.layout.packages {
			for _, used := range sortedDirs(find(dir)) {
				w.addLink(dir, used)
			}
		}
	}
}

func (w *jsWorkspace) addLink(dir, used string) {
	if used == dir || slices.Contains(w.uses[dir], used) {
		return
	}
	w.uses[dir] = append(w.uses[dir], used)
	if !slices.Contains(reach([]string{used}, w.builtBefore), dir) {
		w.buildOrder[dir] = append(w.buildOrder[dir], used)
	}
}

func (w *jsWorkspace) usedBy(dir string) []string { return w.uses[dir] }

func (w *jsWorkspace) builtBefore(dir string) []string { return w.buildOrder[dir] }

var (
	folderRange = lazyregexp.New(`^(?:(?:file|link|portal):(.+)|(?:workspace:)?(\.\.?(?:/.*)?))$`)
	aliasRange  = lazyregexp.New(`^(?:workspace|npm):(.[^@]*)@`)
)

// declared returns the folders that tables of dependencies name. A member counts whatever version is asked for,
// since an input too many only costs a run.
func (w *jsWorkspace) declared(dir string, named map[string]string, tables ...map[string]any) (dirs []string) {
	for _, table := range tables {
		for name, value := range table {
			wanted, _ := value.(string)
			if alias := aliasRange.FindStringSubmatch(wanted); alias != nil {
				name = alias[1]
			}
			target, ok := named[name]
			if folder := folderRange.FindStringSubmatch(wanted); folder != nil {
				target, ok = w.resolve(dir, folder[1]+folder[2])
			}
			if ok {
				dirs = append(dirs, target)
			}
		}
	}
	return dirs
}

var (
	scriptFile   = lazyregexp.New(`\.([cm]?[jt]sx?|vue|svelte|astro)$`)
	settingsFile = lazyregexp.New(`\.config\.|^\..*rc\.`)
	importOf     = lazyregexp.New(`\b(?:from|import|require)\s*\(?\s*["']((?:@[^/"']+/)?[^/"']+)`)
	// valueOf matches the package's name in any string that is not an object's key.
	valueOf = lazyregexp.New(`["']((?:@[^/"']+/)?[\w.-]+)[\w./-]*["'](?:[^:]|$)`)
)

// imported returns the members that a package's sources import or its settings name, as a test runner's
// setup does. npm and yarn let it use them without declaring them. Of the workspace itself, only the settings count.
func (w *jsWorkspace) imported(dir string, named map[string]string) (dirs []string) {
	for _, file := range w.ownFiles(dir) {
		mention := importOf
		switch {
		case !scriptFile.MatchString(file):
			continue
		case path.Dir(file) == dir && settingsFile.MatchString(path.Base(file)):
			mention = valueOf
		case dir == w.dir:
			continue
		}
		for _, name := range w.mentions(file, mention) {
			if member, ok := named[name]; ok {
				dirs = append(dirs, member)
			}
		}
	}
	return dirs
}

func (w *jsWorkspace) mentions(file string, mention *lazyregexp.Regexp) (names []string) {
	text, _ := w.read(file) // what is missed here, the watch finds
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isComment := strings.HasPrefix(line, "*") || strings.HasPrefix(line, "//")
		if isComment || !strings.ContainsAny(line, `"'`) {
			continue
		}
		for _, match := range mention.FindAllStringSubmatch(line, -1) {
			names = append(names, match[1])
		}
	}
	return names
}
