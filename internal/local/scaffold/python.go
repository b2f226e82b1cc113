package scaffold

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

const pythonManifest = "pyproject.toml"

type pyproject struct {
	Project struct {
		Name         string
		Dependencies []any
		Extras       map[string][]any `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		Mypy, Ruff, UV map[string]any
		Tox            toxSettings
	}

	text string
	// manager is uv, poetry, pdm or nothing.
	manager string
	// sources is the folder of the project's own code.
	sources string
}

func readPyproject(t tree, text string) pyproject {
	p := pyproject{text: text}
	_ = toml.Unmarshal([]byte(text), &p) // the tables only refine the commands, whose tools will name a mistake
	named := strings.ReplaceAll(slug(p.Project.Name), "-", "_")
	p.sources = append(t.existing(top, "src", named), top)[0]
	switch {
	case t.onDisk("uv.lock") || p.Tool.UV != nil:
		p.manager = "uv"
	case t.onDisk("poetry.lock") || strings.Contains(text, "[tool.poetry"):
		p.manager = "poetry"
	case t.onDisk("pdm.lock"):
		p.manager = "pdm"
	}
	return p
}

func findPython(t tree) ([]*draft, error) {
	if !t.hasFile(pythonManifest) {
		return findTox(t, pyproject{})
	}
	text, err := t.read(pythonManifest)
	if err != nil {
		return nil, err
	}
	project := readPyproject(t, text)
	drafts, err := findTox(t, project)
	return append(drafts, from(pythonManifest, project.drafts(t))...), err
}

// uses reports whether a tool has a table of settings or is a dependency.
func (p pyproject) uses(tool string) bool {
	return lazyregexp.New(`(?mi)^\s*\[tool\.` + tool + `[.\]]|^[^#\n]*["']` + tool + `\s*["'<>=~!\[;]|^\s*` + tool + `\s*=`).MatchString(p.text)
}

func (p pyproject) drafts(t tree) []draft {
	run := func(tool, arguments string) string { return p.launcher(tool) + tool + arguments }
	drafts := []draft{{name: "test", title: "Run the Python tests", run: run("pytest", ""), check: true, tool: program("pytest"), report: pytestReport(t)}}
	if p.uses("ruff") {
		arguments := " check ."
		if p.Tool.Ruff["fix"] == true {
			arguments = " check --no-fix ."
		}
		drafts = append(drafts, draft{name: "lint", title: "Lint the Python code", run: run("ruff", arguments), check: true, tool: program("ruff check")})
	}
	if p.uses("mypy") {
		arguments := " " + p.sources
		if p.Tool.Mypy["files"] != nil || p.Tool.Mypy["packages"] != nil || p.Tool.Mypy["modules"] != nil {
			arguments = "" // one would override what the settings name
		}
		drafts = append(drafts, draft{name: "typecheck", title: "Check the Python types", run: run("mypy", arguments), check: true, tool: program("mypy")})
	}
	switch {
	case p.uses("black"):
		drafts = append(drafts, draft{name: "format", title: "Format the Python code", run: run("black", " ."), writes: true, tool: program("black")})
	case p.uses("ruff"):
		drafts = append(drafts, draft{name: "format", title: "Format the Python code", run: run("ruff", " format ."), writes: true, tool: program("ruff format")})
	}
	return drafts
}

// launcher is what stands before a tool's name to run it in the project's environment.
func (p pyproject) launcher(tool string) string {
	switch p.manager {
	case "":
		return "python3 -m "
	case "uv":
		return "uv run " + p.uvFlags(tool)
	}
	return p.manager + " run "
}

var (
	// testingList names an extra or a group that has what the tests import.
	testingList = lazyregexp.New(`^(tests?|testing)$`)
	plainList   = lazyregexp.New(`^\w[\w.-]*$`)
)

// uvFlags names the extras and groups that a tool needs, since uv installs no extra, and only the default groups.
func (p pyproject) uvFlags(tool string) (flags string) {
	requirement := lazyregexp.New(`(?i)^` + tool + `($|[\s<>=~!\[;@])`)
	hasTool := func(list []any) bool { return slices.ContainsFunc(leaves(list), requirement.MatchString) }
	defaults := []string{"dev"}
	if named, ok := p.Tool.UV["default-groups"]; ok {
		defaults = leaves(named)
	}
	isDefault := func(group string) bool { return slices.Contains(defaults, group) || slices.Contains(defaults, "all") }

	installed := hasTool(p.Project.Dependencies) || hasTool(items(p.Tool.UV["dev-dependencies"]))
	type list struct {
		flag, name string
		hasTool    bool
	}
	var optional []list
	for _, name := range slices.Sorted(maps.Keys(p.Groups)) {
		if isDefault(name) {
			installed = installed || hasTool(p.Groups[name])
		} else {
			optional = append(optional, list{"--group ", name, hasTool(p.Groups[name])})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Project.Extras)) {
		optional = append(optional, list{"--extra ", name, hasTool(p.Project.Extras[name])})
	}
	optional = slices.DeleteFunc(optional, func(l list) bool { return !plainList.MatchString(l.name) })
	for _, l := range optional {
		if tool == "pytest" && testingList.MatchString(l.name) {
			flags += l.flag + l.name + " "
			installed = installed || l.hasTool
		}
	}
	if at := slices.IndexFunc(optional, func(l list) bool { return l.hasTool }); at >= 0 && !installed {
		flags += optional[at].flag + optional[at].name + " "
	}
	return flags
}

var pythonEnvironment = lazyregexp.New(`(?i)\b(uvx?|poetry|pdm|hatch|pipenv|docker)\b|venv`)

// enterPythonEnvironment puts `uv run` or the like before targets that call Python's tools by their bare names,
// which works only in an active environment.
func (p proposal) enterPythonEnvironment(t tree) {
	text, err := t.read(pythonManifest)
	project := readPyproject(t, text)
	if err != nil || project.manager == "" {
		return
	}
	for _, tool := range []string{"pytest", "mypy", "ruff", "black"} {
		command := program(tool)
		for _, d := range p.drafts {
			if d.general && d.script.runs(command) && !d.entersEnvironment {
				d.run, d.entersEnvironment = project.launcher(tool)+d.run, true
			}
		}
	}
}
