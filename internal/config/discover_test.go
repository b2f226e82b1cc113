package config

import (
	"strings"
	"testing"
)

func FuzzWhatInitFindsIsOnlyPlainWords(f *testing.F) {
	f.Add(".PHONY: test\ntest lint: a ## Run\n\tgo test\nA := b:c\n")
	f.Add(`{"scripts": {"test:unit": "vitest", "format": "prettier"}, "packageManager": "pnpm@9"}`)
	f.Add("[tool.pytest.ini_options]\n[tool.ruff]\n")
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []func(root, text string) ([]draft, error){makeDrafts, packageDrafts, pythonDrafts} {
			drafts, _ := read(root, text)
			for _, d := range drafts {
				if strings.ContainsAny(d.run, "\n;&|$`<>\"'\\") {
					t.Errorf("%q means more to a shell", d.run)
				}
			}
		}
	})
}
