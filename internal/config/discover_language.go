package config

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// What the text of a package.json script says about it.
var (
	endlessScript = regexp.MustCompile(`--watch(All)?(\s|$)|\bnodemon\b|\btsc\b.* -w\b|\bcypress open\b|--ui\b|no test specified`)
	writerScript  = regexp.MustCompile(`--(write|fix)(\s|$)`)
	lookingScript = regexp.MustCompile(`--(check|list-different)\b`)
	// The package manager runs these by itself.
	lifecycleScript = regexp.MustCompile(`^(prepare|prepublishOnly|(pre|post)?(install|uninstall|pack|version)|(pre|post)publish)$`)
)

func packageDrafts(root, text string) ([]draft, error) {
	var manifest struct {
		PackageManager string         `json:"packageManager"`
		Scripts        map[string]any `json:"scripts"`
	}
	if err := json.Unmarshal([]byte(text), &manifest); err != nil {
		return nil, fault.New(fault.InvalidInput, "package.json cannot be read: %v", err).Suggest("Mend it, then run init again.")
	}
	runner := packageManager(root, manifest.PackageManager) + " run"
	isHook := func(name, prefix string) bool {
		hooked, ok := strings.CutPrefix(name, prefix)
		return ok && manifest.Scripts[hooked] != nil
	}
	var drafts []draft
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		script, _ := manifest.Scripts[name].(string)
		d, ok := guess(runner, name)
		if !ok || script == "" || endlessScript.MatchString(script) || lifecycleScript.MatchString(name) || isHook(name, "pre") || isHook(name, "post") {
			continue
		}
		d.writes = writerScript.MatchString(script) || d.writes && !lookingScript.MatchString(script)
		drafts = append(drafts, d)
	}
	return drafts, nil
}

func packageManager(root, declared string) string {
	switch name, _, _ := strings.Cut(declared, "@"); {
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, name):
		return name
	case has(root, "pnpm-lock.yaml"):
		return "pnpm"
	case has(root, "yarn.lock"):
		return "yarn"
	case has(root, "bun.lock", "bun.lockb"):
		return "bun"
	}
	return "npm"
}

func goDrafts(_, _ string) ([]draft, error) {
	return []draft{
		{name: "test", title: "Run the Go tests", run: "go test ./...", check: true},
		{name: "vet", title: "Vet the Go code", run: "go vet ./...", check: true},
		// Without -o, a module with one main package gets a binary in its tree.
		{name: "build", title: "Compile the Go code", run: "go build -o /dev/null ./..."},
		{name: "format", title: "Format the Go code", run: "go fmt ./...", writes: true},
	}, nil
}

func cargoDrafts(_, _ string) ([]draft, error) {
	return []draft{
		{name: "test", title: "Run the Rust tests", run: "cargo test --workspace", check: true},
		{name: "lint", title: "Lint the Rust code", run: "cargo clippy --workspace --all-targets", check: true},
		{name: "build", title: "Compile the Rust code", run: "cargo build --workspace"},
		{name: "format", title: "Format the Rust code", run: "cargo fmt --all", writes: true},
	}, nil
}

func pythonDrafts(root, text string) ([]draft, error) {
	// A tool is in use if it has a table of settings or is a dependency.
	uses := func(tool string) bool {
		return regexp.MustCompile(`(?mi)^\s*\[tool\.` + tool + `[.\]]|^[^#\n]*["']` + tool + `\s*["'<>=~!\[;]|^\s*` + tool + `\s*=`).MatchString(text)
	}
	runner := "python3 -m "
	switch {
	case has(root, "uv.lock"):
		runner = "uv run "
	case has(root, "poetry.lock") || strings.Contains(text, "[tool.poetry"):
		runner = "poetry run "
	case has(root, "pdm.lock"):
		runner = "pdm run "
	}
	drafts := []draft{{name: "test", title: "Run the Python tests", run: runner + "pytest", check: true}}
	if uses("ruff") {
		drafts = append(drafts, draft{name: "lint", title: "Lint the Python code", run: runner + "ruff check .", check: true})
	}
	if uses("mypy") {
		drafts = append(drafts, draft{name: "typecheck", title: "Check the Python types", run: runner + "mypy .", check: true})
	}
	switch {
	case uses("black"):
		drafts = append(drafts, draft{name: "format", title: "Format the Python code", run: runner + "black .", writes: true})
	case uses("ruff"):
		drafts = append(drafts, draft{name: "format", title: "Format the Python code", run: runner + "ruff format .", writes: true})
	}
	return drafts, nil
}
