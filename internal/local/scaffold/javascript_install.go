package scaffold

import (
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

func (w *jsWorkspace) owns(names ...string) bool { return len(w.existing(w.dir, names...)) > 0 }

func (w *jsWorkspace) manager() string {
	switch name, _, _ := strings.Cut(w.packages[w.dir].PackageManager, "@"); {
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, name):
		return name
	case w.owns("pnpm-lock.yaml", pnpmWorkspace):
		return "pnpm"
	case w.owns("yarn.lock"):
		return "yarn"
	case w.owns("bun.lock", "bun.lockb"):
		return "bun"
	}
	return "npm"
}

// installLine returns an install command that writes no lock file, since a run that changes the content proves nothing.
func (w *jsWorkspace) installLine() string {
	manager, declared := w.manager(), w.packages[w.dir].PackageManager
	locked := w.owns("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb")
	modernYarn := manager == "yarn" && (w.owns(".yarnrc.yml") || (declared != "" && !strings.HasPrefix(declared, "yarn@1.")))
	switch {
	case modernYarn:
		return "yarn install --immutable"
	case manager == "npm" && locked:
		return "npm ci"
	case manager == "npm":
		return "npm install --no-package-lock"
	case locked:
		return manager + " install --frozen-lockfile"
	case manager == "bun":
		return "bun install --no-save"
	}
	return manager + " install --no-lockfile"
}

// harmlessScript is one that runs on install and opens no package's sources.
var harmlessScript = lazyregexp.New(`^((npx|pnpm|yarn) (-y )?)?(husky|simple-git-hooks|lefthook|patch-package|only-allow|manypkg)\b[^;&|]*(\|\| true)?$`)

// installScript returns the name of a script that installing runs, and that may read the package.
func (p jsPackage) installScript() string {
	for _, name := range []string{"preinstall", "install", "postinstall", "prepare"} {
		if script := p.script(name); script != "" && !harmlessScript.MatchString(script) {
			return name
		}
	}
	return ""
}

// install returns nil where there is nothing to install.
func (w *jsWorkspace) install() *draft {
	root := w.packages[w.dir]
	if len(w.members) == 0 && !root.hasDependencies() {
		return nil
	}
	d := &draft{name: "install", run: w.installLine(), dir: workingDir(w.dir), source: w.source(), scoped: w.dir != top || len(w.members) > 0}
	switch script := root.installScript(); {
	case len(w.members) == 0:
		d.inputs = w.withDependencies(w.dir)
	case script != "":
		d.inputs = w.folder(w.dir)
		d.note = "Its " + script + " script may read any package, so any change runs every check.\nNarrow these inputs if it reads less."
	default:
		d.inputs = w.sharedByMembers()
		d.note = "What needs it depends on these too: all that lies outside the packages."
	}
	return d
}

// sharedByMembers returns the inputs that every member has: the whole workspace less its packages.
// It cannot list the files instead, since tools look upwards for settings under many names.
func (w *jsWorkspace) sharedByMembers() []string {
	otherLanguages := slices.DeleteFunc(slices.Concat(w.projects(goManifest), w.projects(cargoManifest)), func(dir string) bool {
		return !inside(w.dir, dir)
	})
	others := newLayout(w.tree, slices.Concat([]string{w.dir}, w.members, otherLanguages)).beside[w.dir]
	inputs := append(w.folder(w.dir), leftOut(sortedDirs(others))...)

	// The root's dependencies, such as shared lint rules, are within every member's reach.
	read := w.uses[w.dir]
	for _, dir := range w.members {
		if w.packages[dir].installScript() != "" {
			read = append(slices.Clone(read), dir)
		}
	}
	read = slices.DeleteFunc(reach(read, w.usedBy), func(dir string) bool { return dir == w.dir })
	inputs = slices.Concat(inputs, outermost(read), w.each(w.members, jsManifest))
	for _, dir := range w.members {
		// Linking a program reads its first line.
		inputs = append(inputs, w.existing(dir, append(leaves(w.packages[dir].Bin), ".npmrc")...)...)
	}
	return slices.Compact(inputs)
}

func (w *jsWorkspace) source() string { return path.Join(w.dir, jsManifest) }
