package scaffold

import (
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

const (
	goManifest  = "go.mod"
	goWorkspace = "go.work"
	// A cached result opens none of a test's files, and so hides them from the watch.
	runGoTests = "go test -count=1 ./..."
)

type goModule struct {
	path string
	// uses has the modules that it requires and the packages that it imports: under go.work, an import needs no requirement.
	uses []string
	// replaced has the folders that stand in for modules.
	replaced    map[string]string
	hasPackages bool
}

// goModules are a repository's modules by folder.
type goModules struct {
	layout
	byDir map[string]*goModule
}

func findGo(t tree) ([]*draft, error) {
	dirs := t.projects(goManifest)
	modules := goModules{newLayout(t, dirs), map[string]*goModule{}}
	var atRoot []*draft
	if t.hasFile(goManifest) {
		atRoot = from(goManifest, []draft{
			{name: "test", title: "Run the Go tests", run: runGoTests, check: true, report: goReport(t, modules.sources(top))},
			{name: "vet", title: "Vet the Go code", run: "go vet ./...", check: true},
			// Without -o, a module with one main package gets a binary in its tree. Without -buildvcs=false, go has git read the whole tree.
			{name: "build", title: "Compile the Go code", run: "go build -buildvcs=false -o /dev/null ./..."},
			{name: "format", title: "Format the Go code", run: "go fmt ./...", writes: true},
		})
	}
	if len(dirs) == 0 || slices.Equal(dirs, []string{top}) {
		return atRoot, nil
	}
	for _, dir := range dirs {
		if err := modules.read(dir); err != nil {
			return nil, err
		}
	}
	checks, err := modules.checks()
	if err != nil || len(checks) == 0 || checks[0].dir != "" {
		return checks, err
	}
	vet := atRoot[1]
	vet.inputs = checks[0].inputs
	return append(atRoot[1:], checks...), nil
}

func (g goModules) read(dir string) error {
	file := path.Join(dir, goManifest)
	text, err := g.tree.read(file)
	if err != nil {
		return err
	}
	parsed, err := modfile.Parse(file, []byte(text), nil)
	if err != nil {
		return broken(file, err)
	}
	module := &goModule{path: modfile.ModulePath([]byte(text)), replaced: g.replacements(dir, parsed.Replace)}
	for _, required := range parsed.Require {
		module.uses = append(module.uses, required.Mod.Path)
	}
	for _, source := range g.sources(dir) {
		module.scan(filepath.Join(g.root, source))
	}
	slices.Sort(module.uses)
	module.uses = slices.Compact(module.uses)
	g.byDir[dir] = module
	return nil
}

// sources returns the Go files that ./... takes in.
func (g goModules) sources(dir string) []string {
	return slices.DeleteFunc(endingIn(".go", g.ownFiles(dir)), func(file string) bool {
		return skippedByGo.MatchString(strings.TrimPrefix(file, dir+"/"))
	})
}

var skippedByGo = lazyregexp.New(`(^|/)(vendor/|testdata/|[_.])`)

// scan passes over a file that does not parse: the check will say so.
func (m *goModule) scan(file string) {
	if !m.hasPackages {
		m.hasPackages, _ = build.Default.MatchFile(filepath.Split(file))
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
	if err != nil {
		return
	}
	for _, imported := range parsed.Imports {
		name, _ := strconv.Unquote(imported.Path.Value)
		m.uses = append(m.uses, name)
	}
}

func (g goModules) replacements(dir string, directives []*modfile.Replace) map[string]string {
	folders := map[string]string{}
	for _, directive := range directives {
		if target, ok := g.resolve(dir, directive.New.Path); ok && directive.New.Version == "" {
			folders[directive.Old.Path] = target
		}
	}
	return folders
}

// goBuild is what the go command takes from the repository, in a workspace or in one module.
type goBuild struct {
	members []string
	// local has the folder of each module that is not downloaded.
	local map[string]string
	// manifests are opened whichever member is built.
	manifests []string
}

func (g goModules) readWorkspace(dir string) (goBuild, error) {
	b := goBuild{local: map[string]string{}}
	file := path.Join(dir, goWorkspace)
	text, err := g.tree.read(file)
	if err != nil {
		return b, err
	}
	parsed, err := modfile.ParseWork(file, []byte(text), nil)
	if err != nil {
		return b, broken(file, err)
	}
	for _, use := range parsed.Use {
		if member, ok := g.resolve(dir, use.Path); ok {
			b.members = append(b.members, member)
		}
	}
	for _, member := range b.members {
		if g.byDir[member] == nil { // in a folder such as _tools
			if err := g.read(member); err != nil {
				return b, err
			}
		}
		maps.Copy(b.local, g.byDir[member].replaced)
	}
	maps.Copy(b.local, g.replacements(dir, parsed.Replace))
	for _, member := range b.members {
		b.local[g.byDir[member].path] = member
	}
	opened := sortedDirs(slices.Collect(maps.Values(b.local)))
	b.manifests = slices.Concat(g.each(opened, goManifest), g.each(opened, "go.sum"), g.existing(dir, "vendor"))
	if dir != top { // the root's are shared inputs
		b.manifests = append(b.manifests, g.existing(dir, goWorkspace, "go.work.sum")...)
	}
	return b, nil
}

func (g goModules) checks() (checks []*draft, err error) {
	workspaces := map[string]goBuild{}
	for _, dir := range g.projects(goWorkspace) {
		if workspaces[dir], err = g.readWorkspace(dir); err != nil {
			return nil, err
		}
	}
	for _, dir := range g.packages {
		if !g.byDir[dir].hasPackages {
			continue
		}
		nearest := dir
		for nearest != top && !g.hasFile(path.Join(nearest, goWorkspace)) {
			nearest = path.Dir(nearest)
		}
		b, run := workspaces[nearest], runGoTests
		if !slices.Contains(b.members, dir) {
			// A go.work that git ignores would change what is tested, unseen.
			b, run = goBuild{local: g.byDir[dir].replaced}, "GOWORK=off "+runGoTests
		}
		inputs := including(g.inputs(dir, g.dependencies(dir, b.local)), g.borrowed(dir, endingIn("_test.go", g.sources(dir))))
		checks = append(checks, &draft{
			name: "test", run: run, dir: workingDir(dir), source: path.Join(dir, goManifest), check: true, scoped: true,
			inputs: append(inputs, b.manifests...), report: goReport(g.tree, g.sources(dir)),
		})
	}
	return checks, nil
}

func (g goModules) dependencies(dir string, local map[string]string) []string {
	return reach([]string{dir}, func(dir string) (next []string) {
		module := g.byDir[dir]
		if module == nil { // a folder such as third_party, which may use any of the others
			return slices.Collect(maps.Values(local))
		}
		for _, used := range module.uses {
			for local[used] == "" && used != module.path && strings.Contains(used, "/") && used != "/" {
				used = path.Dir(used)
			}
			if local[used] != "" {
				next = append(next, local[used])
			}
		}
		return next
	})
}
