package scaffold

import (
	"regexp"
	"strings"
)

const pythonManifest = "pyproject.toml"

func findPython(t tree) ([]*draft, error) {
	if !t.hasFile(pythonManifest) {
		return nil, nil
	}
	text, err := t.read(pythonManifest)
	return from(pythonManifest, pythonDrafts(t, text)), err
}

func pythonDrafts(t tree, text string) []draft {
	// A tool is in use if it has a table of settings or is a dependency.
	uses := func(tool string) bool {
		return regexp.MustCompile(`(?mi)^\s*\[tool\.` + tool + `[.\]]|^[^#\n]*["']` + tool + `\s*["'<>=~!\[;]|^\s*` + tool + `\s*=`).MatchString(text)
	}
	runner := "python3 -m "
	switch {
	case t.onDisk("uv.lock"):
		runner = "uv run "
	case t.onDisk("poetry.lock") || strings.Contains(text, "[tool.poetry"):
		runner = "poetry run "
	case t.onDisk("pdm.lock"):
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
	return drafts
}
