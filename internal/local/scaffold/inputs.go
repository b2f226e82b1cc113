package scaffold

import (
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/glob"
)

const everything = "**"

var (
	// Markdown elsewhere is often a test's data, or is compiled in.
	prosePatterns = []string{"*.md", "*.rst", "doc/**/*.md", "doc/**/*.rst", "docs/**/*.md", "docs/**/*.rst"}

	// sharedFiles take effect before a command starts, so the watch never sees them read.
	sharedFiles = []string{
		".tool-versions", "mise.toml", ".mise.toml", "mise.lock", "flake.nix", "flake.lock", "shell.nix", "devbox.json", "devbox.lock",
		".go-version", ".nvmrc", ".node-version", ".python-version", "rust-toolchain", "rust-toolchain.toml",
		".github/workflows", ".github/actions", ".gitea/workflows", ".forgejo/workflows", ".gitlab-ci.yml", ".gitlab/ci", ".circleci",
		".buildkite", ".woodpecker", ".woodpecker.yml", ".drone.yml", ".travis.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml", "Jenkinsfile",
		"go.work", "go.work.sum", "Cargo.lock", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb",
	}
)

// matching returns those of the patterns that cover a file. Any other would be a warning.
func (t tree) matching(patterns ...string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		return !slices.ContainsFunc(t.paths, glob.Pattern{Entry: pattern}.Covers)
	})
}

// allButProse is the inputs of a check that may read anything.
func (t tree) allButProse() []string {
	return append([]string{everything}, leftOut(t.matching(prosePatterns...))...)
}

func leftOut(patterns []string) []string {
	out := make([]string, len(patterns))
	for i, pattern := range patterns {
		out[i] = "!" + pattern
	}
	return out
}

func (t tree) folder(dir string) []string {
	if dir == top {
		return t.allButProse()
	}
	return []string{dir}
}

// layout is the folders of a workspace's packages. One may lie inside another.
type layout struct {
	tree
	packages []string
	// nested has the packages that lie directly inside each.
	nested map[string][]string
	// beside is like nested, but names a folder that holds nothing but packages in place of those packages.
	beside map[string][]string
}

func newLayout(t tree, packages []string) layout {
	l := layout{tree: t, packages: sortedDirs(packages), nested: map[string][]string{}, beside: map[string][]string{}}
	isPackage := map[string]bool{}
	for _, dir := range l.packages {
		isPackage[dir] = true
	}
	// hasOwnFiles marks the folders with more than Markdown that belongs to no package inside them.
	hasOwnFiles := map[string]bool{}
	for _, file := range t.paths {
		for dir := path.Dir(file); dir != top && !isPackage[dir] && path.Ext(file) != ".md"; dir = path.Dir(dir) {
			hasOwnFiles[dir] = true
		}
	}
	for _, dir := range l.packages {
		widest, outer := dir, path.Dir(dir)
		for ; outer != top && !isPackage[outer]; outer = path.Dir(outer) {
			if !hasOwnFiles[outer] {
				widest = outer
			}
		}
		if dir != top {
			l.nested[outer] = append(l.nested[outer], dir)
			l.beside[outer] = append(l.beside[outer], widest)
		}
	}
	return l
}

// ownFiles returns a package's files, less those of the packages inside it.
func (l layout) ownFiles(dir string) []string {
	return slices.DeleteFunc(slices.Clone(l.below(dir)), func(file string) bool {
		return slices.ContainsFunc(l.nested[dir], func(nested string) bool { return inside(nested, file) })
	})
}

// inputs covers a package and its dependencies, less the other packages inside them. In the package
// itself those are named one by one, since its tests would take in a new folder beside them.
func (l layout) inputs(own string, dependencies []string) (patterns []string) {
	wanted := sortedDirs(append([]string{own}, dependencies...))
	for _, dir := range wanted {
		others := l.beside[dir]
		if dir == own {
			others = l.nested[dir]
		}
		others = slices.DeleteFunc(sortedDirs(others), func(other string) bool { return slices.Contains(wanted, other) })
		patterns = slices.Concat(patterns, l.folder(dir), leftOut(others))
	}
	return patterns
}

// each returns a pattern that covers the file of that name in each of the folders, or none if no folder has it.
func (t tree) each(dirs []string, name string) []string {
	var files []string
	for _, dir := range dirs {
		files = append(files, t.existing(dir, name)...)
	}
	if len(files) > 1 {
		return []string{path.Join(commonFolder(dirs), everything, name)}
	}
	return files
}

func commonFolder(dirs []string) string {
	common := dirs[0]
	for _, dir := range dirs {
		for dir != common && !inside(common, dir) {
			common = path.Dir(common)
		}
	}
	return common
}

// selects reports whether the last of the patterns that covers a file takes it in.
func selects(patterns []glob.Pattern, file string) bool {
	for _, pattern := range slices.Backward(patterns) {
		if pattern.Covers(file) {
			return !pattern.LeavesOut
		}
	}
	return false
}

func asPatterns(written []string) []glob.Pattern {
	patterns := make([]glob.Pattern, len(written))
	for i, one := range written {
		patterns[i].Entry, patterns[i].LeavesOut = strings.CutPrefix(one, "!")
	}
	return patterns
}
