package scaffold_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/scaffold"
)

const makefile = `URL := http://localhost
FLAGS ::= -v
define NOTE
inside: a definition
endef
.PHONY: test lint fmt fmt-check \
	dev test-watch deploy
test lint: app
	go test: ./...
fmt fmt-check dev test-watch deploy:
	x
app: main.o
%.o: %.c
`

const manifest = `{"scripts": {"test": "vitest", "pretest": "x", "lint": "eslint --fix .", "type:check": "tsc", "format": "prettier --check .",
	"start": "node .", "build:css": "sass --watch", "prepare": "husky", "a; b": "x", "//": ["a comment"]}}`

func TestInitFindsTheCommandsOfARepository(t *testing.T) {
	fromMake := []string{"test: make test", "lint: make lint", "fmt: make fmt (writes)", "fmt-check: make fmt-check", "deploy: make deploy (admin)"}
	for name, c := range map[string]struct {
		files           files
		sources, verify string
		commands        []string
	}{
		"make":                          {files{"Makefile": makefile}, "Makefile", "test lint fmt-check", fromMake},
		"make on Windows":               {files{"Makefile": "\uFEFF" + strings.ReplaceAll(makefile, "\n", "\r\n")}, "Makefile", "test lint fmt-check", fromMake},
		"a target that make would skip": {files{"Makefile": "build:\n\tcc\ntest:\n\tx\n", "test": ""}, "Makefile", "build", []string{"build: make -B build"}},
		"pnpm": {files{"package.json": "\uFEFF" + manifest, "pnpm-lock.yaml": ""}, "package.json", "test type-check", []string{
			"format: pnpm run format", "lint: pnpm run lint (writes)", "test: pnpm run test", "type-check: pnpm run type:check",
		}},
		"cargo": {files{"Cargo.toml": ""}, "Cargo.toml", "test lint", []string{
			"test: cargo test --workspace", "lint: cargo clippy --workspace --all-targets", "build: cargo build --workspace", "format: cargo fmt --all (writes)",
		}},
		"python": {files{"pyproject.toml": "# 'mypy' one day\ndev = [\"ruff>=0.4\", \"blackbox\"]", "uv.lock": ""}, "pyproject.toml", "test lint", []string{
			"test: uv run pytest", "lint: uv run ruff check .", "format: uv run ruff format . (writes)",
		}},
		"several": {
			files{"Makefile": "build: ; a\nfmt: ; b\n", "package.json": `{"scripts": {"test": "jest"}}`, "go.mod": ""}, "Makefile package.json go.mod", "test go-test vet",
			[]string{"build: make build", "fmt: make fmt (writes)", "test: npm run test", "go-test: go test -count=1 ./...", "vet: go vet ./..."},
		},
		"nothing": {files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, "", "", []string{
			"status: git status --short --branch", `log: git log --oneline -n "$PARAM_COUNT"`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			result, written := initialise(t, c.files)
			var commands []string
			for _, command := range written.Commands {
				line := command.Name + ": " + command.Steps[0].Run.Script
				if command.Effect == execution.RepositoryMutation {
					line += " (writes)"
				}
				if command.Role == auth.Admin {
					line += " (admin)"
				}
				commands = append(commands, line)
			}
			if !slices.Equal(commands, c.commands) || strings.Join(written.Verify, " ") != c.verify {
				t.Errorf("got %q to verify with %q", commands, written.Verify)
			}
			if strings.Join(result.Sources, " ") != c.sources || len(result.Commands) != len(commands) || !slices.Equal(result.Verify, written.Verify) {
				t.Errorf("it reported %+v", result)
			}
		})
	}
}

func TestInitKeepsAnyTitleAsText(t *testing.T) {
	for _, title := range []string{"Run it", "a: b", "a #b", `"q" \n 'r'`, "*é\x07\u2028😀", "null", "yes", "it's - {x}", "a:", "a\tb"} {
		if _, written := initialise(t, files{"Makefile": "null: ## " + title + "\n\ta\n"}); written.Command("null").Title != title {
			t.Errorf("got %q, want %q", written.Command("null").Title, title)
		}
	}
}

func TestInitsCommentedExampleIsValid(t *testing.T) {
	result, _ := initialise(t, nil)
	text, _ := os.ReadFile(result.Path)
	_, example, _ := strings.Cut(string(text), "  #\n")
	if parse(t, "commands:\n"+strings.ReplaceAll("\n"+example, "\n  # ", "\n  ")).Command("release") == nil {
		t.Errorf("no example in:\n%s", text)
	}
}

func TestInitNeverOverwrites(t *testing.T) {
	root := files{config.FileName: "mine", "go.mod": ""}.repository(t).Dir
	_, err := scaffold.Init(t.Context(), root, schema)
	if text, _ := os.ReadFile(filepath.Join(root, config.FileName)); !fault.Is(err, fault.Refused) || string(text) != "mine" {
		t.Errorf("got %v, and the file reads %q", err, text)
	}
}

func TestInitWritesNothingFromABrokenManifest(t *testing.T) {
	root := files{"package.json": "{"}.repository(t).Dir
	_, err := scaffold.Init(t.Context(), root, schema)
	if _, absent := os.Stat(filepath.Join(root, config.FileName)); !fault.Is(err, fault.InvalidInput) || absent == nil {
		t.Errorf("got %v, and the file: %v", err, absent)
	}
}
