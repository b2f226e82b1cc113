package scaffold

import (
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

const pnpmWorkspace = "pnpm-workspace.yaml"

// jsWorkspace is a package that lies under no other, with its members if it has any.
type jsWorkspace struct {
	layout
	dir     string
	members []string
	// packages and uses are by folder, and have the workspace's own too.
	packages map[string]jsPackage
	uses     map[string][]string
	// buildOrder is uses, less the links that would form a cycle.
	buildOrder map[string][]string

	installDraft *draft
	builds       map[string]*draft
}

func readJSWorkspace(t tree, dir string) (*jsWorkspace, error) {
	root, err := readPackage(t, dir)
	if err != nil {
		return nil, err
	}
	w := &jsWorkspace{dir: dir, packages: map[string]jsPackage{dir: root}, builds: map[string]*draft{}}
	if w.members, err = findMembers(t, dir, root); err != nil {
		return nil, err
	}
	w.layout = newLayout(t, append([]string{dir}, w.members...))
	named := map[string]string{}
	for _, member := range w.members {
		if w.packages[member], err = readPackage(t, member); err != nil {
			return nil, err
		}
		named[w.packages[member].Name] = member
	}
	w.link(named)
	w.installDraft = w.install()
	return w, nil
}

func findMembers(t tree, dir string, root jsPackage) (members []string, err error) {
	listed := root.Workspaces
	if table, ok := listed.(map[string]any); ok {
		listed = table["packages"]
	}
	if file := path.Join(dir, pnpmWorkspace); t.hasFile(file) {
		text, err := t.read(file)
		if err != nil {
			return nil, err
		}
		var settings map[string]any
		if err := yaml.Unmarshal([]byte(text), &settings); err != nil {
			return nil, broken(file, err)
		}
		listed = settings["packages"]
	}
	var included, excluded []string
	for _, pattern := range leaves(listed) {
		if rest, ok := strings.CutPrefix(pattern, "!"); ok {
			excluded = append(excluded, rest)
		} else {
			included = append(included, pattern)
		}
	}
	for _, file := range t.below(dir) {
		member := path.Dir(file)
		isPackage := path.Base(file) == jsManifest && member != dir && !strings.Contains(file, "node_modules/")
		if isPackage && matchesAny(dir, included, member) && !matchesAny(dir, excluded, member) {
			members = append(members, member)
		}
	}
	return sortedDirs(members), nil
}

func (w *jsWorkspace) withDependencies(dir string) []string {
	return w.inputs(dir, reach([]string{dir}, w.usedBy))
}

// delegatingScript runs a script in each member.
var delegatingScript = lazyregexp.New(`--workspaces\b| -ws\b|\bpnpm\b.* (-r|--recursive|--filter|-F)\b|\b(turbo|lerna|nx|wsrun|yarn workspaces)\b|\bbun\b.* --filter\b`)

func (w *jsWorkspace) drafts() []*draft {
	var checks []*draft
	for _, dir := range w.members {
		checks = append(checks, w.checks(dir)...)
	}
	own := w.ownDrafts(checks)
	drafts := slices.Clone(own)
	if w.installDraft != nil && slices.ContainsFunc(slices.Concat(own, checks), (*draft).verifies) {
		drafts = append(drafts, w.installDraft)
	}
	for _, dir := range sortedDirs(slices.Collect(maps.Keys(w.builds))) {
		drafts = append(drafts, w.builds[dir])
	}
	return append(drafts, checks...)
}

// ownDrafts are the scripts of the workspace's own package.json. Below the root, only its checks are wanted.
func (w *jsWorkspace) ownDrafts(ofMembers []*draft) (drafts []*draft) {
	root := w.packages[w.dir]
	for _, d := range from(w.source(), root.drafts(w.manager())) {
		script := root.scriptOf(d)
		switch repeated := slices.ContainsFunc(ofMembers, func(check *draft) bool { return check.run == d.run }); {
		case repeated && delegatingScript.MatchString(script):
			d.check, d.note = false, coveredNote
		case repeated && d.verifies():
			d.note = "If this only repeats the packages' own checks, take it out of verify."
		}
		if d.verifies() {
			d.report = w.report(w.dir, d)
			d.env = append(d.env, w.cachesOff()...)
			allUsed := slices.Concat(slices.Collect(maps.Values(w.uses))...)
			d.needs = w.needs(allUsed)
		}
		if w.dir != top {
			d.dir, d.scoped = w.dir, true
			d.inputs = slices.Concat(w.withDependencies(w.dir), w.members)
		}
		if w.dir == top || d.verifies() {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

func (w *jsWorkspace) checks(dir string) (checks []*draft) {
	for _, d := range from(w.source(), w.packages[dir].drafts(w.manager())) {
		if !d.verifies() {
			continue
		}
		built := reach(slices.Concat(w.uses[dir], w.uses[w.dir]), w.usedBy)
		if w.packages[dir].script("pre"+d.name) == "" && w.offersOutput(dir) {
			built = append(built, dir)
		}
		d.dir, d.scoped = dir, true
		d.inputs = w.withDependencies(dir)
		d.needs = w.needs(built)
		d.report = w.report(dir, d)
		checks = append(checks, d)
	}
	return checks
}

// offersOutput reports whether a package's entry point is a file that git lacks, which its own tests may import.
func (w *jsWorkspace) offersOutput(dir string) bool {
	p := w.packages[dir]
	return slices.ContainsFunc(leaves([]any{p.Main, p.Module, p.Types, p.Exports, p.Bin}), func(entry string) bool {
		folder, _, _ := strings.Cut(path.Clean(entry), "/")
		return !strings.Contains(folder, "*") && !w.has(path.Join(dir, folder), path.Join(dir, folder+".js"))
	})
}

// needs returns the install, and the builds of some packages. git ignores what they build, so stale output would be tested unseen.
func (w *jsWorkspace) needs(built []string) (needs []*draft) {
	if w.installDraft != nil {
		needs = append(needs, w.installDraft)
	}
	for _, dir := range sortedDirs(built) {
		if build := w.build(dir); build != nil {
			needs = append(needs, build)
		}
	}
	return needs
}

// build returns nil for a package that has nothing to build.
func (w *jsWorkspace) build(dir string) *draft {
	script := w.packages[dir].script("build")
	if known := w.builds[dir]; known != nil || dir == w.dir || script == "" || readScript(script).neverEnds() {
		return known
	}
	needs := w.needs(reach(w.buildOrder[dir], w.builtBefore))
	// A dependency that is built first brings its inputs along.
	unbuilt := slices.DeleteFunc(reach(w.uses[dir], w.usedBy), func(other string) bool { return slices.Contains(needs, w.builds[other]) })
	w.builds[dir] = &draft{
		name: "build", run: w.manager() + " run build", dir: dir, source: w.source(), scoped: true,
		inputs: w.inputs(dir, unbuilt), needs: needs,
	}
	return w.builds[dir]
}

// cachesOff keeps a task runner from replaying a result, which would read no file.
func (w *jsWorkspace) cachesOff() (env []string) {
	if w.owns("turbo.json", "turbo.jsonc") {
		env = append(env, `TURBO_FORCE: "true"`)
	}
	if w.owns("nx.json") {
		env = append(env, `NX_SKIP_NX_CACHE: "true"`, `NX_DAEMON: "false"`)
	}
	return env
}
