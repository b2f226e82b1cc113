package scaffold

import (
	"maps"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

const cargoManifest = "Cargo.toml"

// crateTable has, for each crate's name, a version or a table.
type crateTable map[string]any

type crateNeeds struct {
	Normal crateTable `toml:"dependencies"`
	Build  crateTable `toml:"build-dependencies"`
	Dev    crateTable `toml:"dev-dependencies"`
}

type crate struct {
	crateNeeds
	Package   struct{ Name string }
	Target    map[string]crateNeeds
	Patch     map[string]crateTable
	Workspace struct {
		Members, Exclude []string
		Dependencies     crateTable
	}
}

// cargoWorkspace is a manifest that lies under no other, with the crates that it leads to.
type cargoWorkspace struct {
	tree
	dir    string
	crates map[string]crate
}

func findCargo(t tree) (drafts []*draft, err error) {
	for _, dir := range outermost(t.projects(cargoManifest)) {
		w := cargoWorkspace{t, dir, map[string]crate{}}
		members, err := w.readMembers()
		if err != nil {
			return nil, err
		}
		if dir != top {
			drafts = append(drafts, w.checks(members)...)
			continue
		}
		drafts = from(cargoManifest, []draft{
			{name: "test", title: "Run the Rust tests", run: "cargo test --workspace", check: true},
			{name: "lint", title: "Lint the Rust code", run: "cargo clippy --workspace --all-targets", check: true, tool: program(`cargo( \+\S+)? clippy`)},
			{name: "build", title: "Compile the Rust code", run: "cargo build --workspace"},
			{name: "format", title: "Format the Rust code", run: "cargo fmt --all", writes: true},
		})
		if slices.ContainsFunc(members, func(member string) bool { return member != top }) {
			drafts[0].check, drafts[0].note = false, coveredNote
			drafts = append(drafts, w.checks(members)...)
		}
	}
	return drafts, nil
}

func (w cargoWorkspace) read(dir string) error {
	if _, known := w.crates[dir]; known {
		return nil
	}
	file := path.Join(dir, cargoManifest)
	text, err := w.tree.read(file)
	if err != nil {
		return err
	}
	var c crate
	if err := toml.Unmarshal([]byte(text), &c); err != nil {
		return broken(file, err)
	}
	w.crates[dir] = c
	for _, dependency := range w.dependencies(dir, true) {
		if err := w.read(dependency); err != nil {
			return err
		}
	}
	return nil
}

// crateName is what Cargo allows, and is one word to the shell.
var crateName = lazyregexp.New(`^[\pL\d_][\pL\d_-]*$`)

// readMembers returns the listed crates and, as Cargo does, those inside the workspace that they depend on.
func (w cargoWorkspace) readMembers() ([]string, error) {
	if err := w.read(w.dir); err != nil {
		return nil, err
	}
	workspace := w.crates[w.dir].Workspace
	excluded := func(dir string) bool {
		return slices.ContainsFunc(workspace.Exclude, func(entry string) bool { return inside(path.Join(w.dir, entry), dir+"/") })
	}
	for _, file := range w.below(w.dir) {
		dir := path.Dir(file)
		if path.Base(file) == cargoManifest && matchesAny(w.dir, workspace.Members, dir) && !excluded(dir) {
			if err := w.read(dir); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(sortedDirs(slices.Collect(maps.Keys(w.crates))), func(dir string) bool {
		isMember := dir == w.dir || matchesAny(w.dir, workspace.Members, dir) ||
			(len(workspace.Members) > 0 && inside(w.dir, dir) && !foreignFolder.MatchString(dir))
		return !isMember || excluded(dir) || !crateName.MatchString(w.crates[dir].Package.Name)
	}), nil
}

// matchesAny reports whether one of a workspace's globs names dir.
func matchesAny(workspace string, globs []string, dir string) bool {
	return slices.ContainsFunc(globs, func(pattern string) bool { return doublestar.MatchUnvalidated(path.Join(workspace, pattern), dir) })
}

// dependencies returns the folders of the crates that one uses directly.
func (w cargoWorkspace) dependencies(dir string, withDev bool) (dirs []string) {
	c, root := w.crates[dir], w.crates[w.dir]
	add := func(base string, entry any) {
		table, _ := entry.(map[string]any)
		relative, isLocal := table["path"].(string)
		if target, ok := w.resolve(base, relative); isLocal && ok && w.hasFile(path.Join(target, cargoManifest)) {
			dirs = append(dirs, target)
		}
	}
	for _, needs := range append(slices.Collect(maps.Values(c.Target)), c.crateNeeds) {
		tables := []crateTable{needs.Normal, needs.Build}
		if withDev {
			tables = append(tables, needs.Dev)
		}
		for _, table := range tables {
			for name, entry := range table {
				add(dir, entry)
				if detail, _ := entry.(map[string]any); detail["workspace"] == true {
					add(w.dir, root.Workspace.Dependencies[name])
				}
			}
		}
	}
	// A patch may be used by any downloaded crate.
	for _, patches := range root.Patch {
		for _, entry := range patches {
			add(w.dir, entry)
		}
	}
	return dirs
}

func (w cargoWorkspace) checks(members []string) (checks []*draft) {
	all := sortedDirs(slices.Collect(maps.Keys(w.crates)))
	crates := newLayout(w.tree, all)
	run := "cargo test"
	if w.hasFile(path.Join(w.dir, "Cargo.lock")) {
		run += " --locked"
	}
	// Cargo opens every member's manifest, and its settings in each folder on the way up.
	common := append(w.each(all, cargoManifest), w.existing(top, ".cargo")...)
	if w.dir != top {
		common = append(common, w.existing(w.dir, "Cargo.lock", ".cargo", "rust-toolchain", "rust-toolchain.toml")...)
	}
	borrowed := map[string][]string{}
	for _, dir := range all {
		borrowed[dir] = w.borrowed(dir, endingIn(".rs", crates.ownFiles(dir)))
	}
	for _, dir := range members {
		// A dependency's own dev-dependencies are not built.
		used := reach(w.dependencies(dir, true), func(dir string) []string { return w.dependencies(dir, false) })
		inputs := crates.inputs(dir, used)
		for _, built := range append(used, dir) { // include_str! reads in a dependency too
			inputs = including(inputs, borrowed[built])
		}
		checks = append(checks, &draft{
			name: "test", run: run + " -p " + w.crates[dir].Package.Name, dir: workingDir(dir), source: path.Join(w.dir, cargoManifest),
			check: true, scoped: true, inputs: append(inputs, common...),
		})
	}
	return checks
}
