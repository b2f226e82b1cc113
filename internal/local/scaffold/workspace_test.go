package scaffold_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/config"
)

func TestAGoModuleDependsOnWhatItReplacesAndNotOnWhatLiesInIt(t *testing.T) {
	_, c := initialise(t, files{
		"README.md": "", ".github/workflows/ci.yml": "", "Makefile": "test:\n\tgo test ./...\n",
		"lib/testdata/go.mod": "not a manifest", "tools/go.mod": "module tools\n",
		"old/go.mod": "module example.com/old\nrequire example.com/lib v1.0.0\n", "old/a.go": "package a\n",
	}.with(module("base")).with(module("lib", "../base")).with(module("api", "../lib", "../base")).
		with(module("lib/examples/one", "../..")).with(module("lib/examples/two")))

	wantRuns(t, c, map[string]string{
		"README.md":                "",
		"api/a.go":                 "test-api",
		"base/a.go":                "test-api test-base test-lib",
		"lib/testdata/go.mod":      "test-api test-lib test-lib-examples-one",
		"lib/examples/one/a.go":    "test-lib-examples-one",
		"lib/examples/two/a.go":    "test-lib-examples-two",
		"lib/examples/new/a.go":    "test-lib",
		".github/workflows/ci.yml": "all",
	})
	equal(t, "the line", runOf(c, "test-api"), "GOWORK=off go test -count=1 ./...")
	equal(t, "a module with no code", runOf(c, "test-tools"), "no such command")
	merge, _ := c.Gate("merge")
	equal(t, "reuse", fmt.Sprint(c.VerifyReuse, " ", merge.Reuse), "declared watched")
}

func TestInAGoWorkspaceAnImportIsADependency(t *testing.T) {
	_, c := initialise(t, module(".").with(module("api")).with(module("lib")).with(module("base")).with(module("apart")).with(files{
		"go.work": "go 1.22\nuse (\n.\n./api\n./lib\n./base\n)\n", "README.md": "",
		"api/a_test.go": "package a\nimport _ \"example.com/lib/deep\"\n",
		"lib/deep/a.go": "package deep\nimport _ \"example.com/base\"\n",
	}))
	wantRuns(t, c, map[string]string{
		"README.md":  "",
		"a.go":       "vet test-root",
		"base/a.go":  "test-api test-base test-lib",
		"api/go.mod": "vet test-root test-api test-base test-lib",
		"go.work":    "all",
	})
	equal(t, "a member", runOf(c, "test-api"), "go test -count=1 ./...")
	equal(t, "no member", runOf(c, "test-apart"), "GOWORK=off go test -count=1 ./...")
}

var npmWorkspace = files{
	"package.json":                `{"workspaces": ["packages/*", "!packages/old"], "scripts": {"test": "npm test --workspaces", "prepare": "husky"}}`,
	"package-lock.json":           "{}",
	"tsconfig.base.json":          "{}",
	"README.md":                   "",
	"packages/base/package.json":  `{"name": "@s/base", "main": "dist/index.js", "scripts": {"build": "tsc", "test": "node --test"}}`,
	"packages/lib/package.json":   `{"name": "@s/lib", "dependencies": {"renamed": "workspace:@s/base@*"}, "scripts": {"test": "node --test"}}`,
	"packages/app/package.json":   `{"name": "app", "devDependencies": {"x": "file:../lib"}, "scripts": {"build": "vite build", "test": "vitest run"}}`,
	"packages/apart/package.json": `{"name": "apart", "bin": "cli.js", "scripts": {"lint": "eslint", "dev": "vite"}}`,
	"packages/apart/cli.js":       "",
	"packages/old/package.json":   `{"name": "old", "scripts": {"test": "x"}}`,
}

func TestAJavaScriptPackageNeedsTheInstallAndItsDependenciesBuilds(t *testing.T) {
	_, c := initialise(t, npmWorkspace)
	equal(t, "verify", strings.Join(c.Verify, " "), "lint-apart test-app test-base test-lib")
	equal(t, "the needs of test-app", needsOf(c, "test-app"), "install build-base")
	equal(t, "the needs of a package with built entry points", needsOf(c, "test-base"), "install build-base")
	wantRuns(t, c, map[string]string{
		"README.md":                 "",
		"packages/app/a.js":         "test-app",
		"packages/base/a.ts":        "test-app test-base test-lib",
		"packages/apart/a.js":       "lint-apart",
		"packages/apart/cli.js":     "all",
		"packages/app/package.json": "all",
		"tsconfig.base.json":        "all",
		"package-lock.json":         "all",
	})
}

func TestAScriptThatRunsOnInstallWidensItsInputs(t *testing.T) {
	_, c := initialise(t, npmWorkspace.with(files{"package.json": `{"workspaces": ["packages/*"], "scripts": {"prepare": "npm run build"}}`}))
	wantRuns(t, c, map[string]string{"README.md": "", "packages/app/a.js": "all"})

	_, c = initialise(t, npmWorkspace.with(files{"packages/old/package.json": `{"scripts": {"prepare": "tsc"}}`, "package.json": `{"workspaces": ["packages/*"]}`}))
	wantRuns(t, c, map[string]string{"packages/old/a.ts": "all", "packages/app/a.js": "test-app"})
}

func TestPackagesThatDependOnEachOtherGetNeedsWithNoCycle(t *testing.T) {
	_, c := initialise(t, files{
		"package.json":   `{"workspaces": {"packages": ["a", "b"]}}`,
		"a/package.json": `{"name": "a", "devDependencies": {"b": "*"}, "scripts": {"build": "tsc", "test": "x"}}`,
		"b/package.json": `{"name": "b", "dependencies": {"a": "*"}, "scripts": {"build": "tsc", "test": "x"}}`,
	})
	equal(t, "needs", needsOf(c, "test-a"), "install build-a build-b")

	_, c = initialise(t, files{
		"package.json":   `{"workspaces": ["a", "b"]}`,
		"a/package.json": `{"name": "a", "dependencies": {"b": "*"}, "scripts": {"build": "tsc", "test": "x"}}`,
		"b/package.json": `{"name": "b", "devDependencies": {"a": "*"}, "scripts": {"build": "tsc"}}`,
	})
	equal(t, "needs, with the ring the other way", needsOf(c, "test-a"), "install build-b build-a")
}

func TestAMemberThatTheRootsSettingsNameIsEveryChecksDependency(t *testing.T) {
	_, c := initialise(t, npmWorkspace.with(files{"jest.config.js": "module.exports = {setup: ['@s/base/all'], alias: {'app': x}}"}))
	equal(t, "needs", needsOf(c, "lint-apart"), "install build-base")
	wantRuns(t, c, map[string]string{"packages/base/a.ts": "all", "packages/app/a.js": "test-app"})
}

func TestAMemberThatIsImportedAndNotDeclaredIsADependency(t *testing.T) {
	for file, text := range map[string]string{
		"a.ts":           "import type { A } from '@s/base/deep';\n// import 'app'\nconsole.log('app')\n",
		"jest.config.js": "module.exports = {setupFiles: ['@s/base/all']}",
	} {
		_, c := initialise(t, npmWorkspace.with(files{"packages/apart/" + file: text}))
		equal(t, "needs", needsOf(c, "lint-apart"), "install build-base")
		wantRuns(t, c, map[string]string{"packages/base/a.ts": "all", "packages/app/a.js": "test-app"})
	}
}

func TestTheInstallNeverWritesALockFile(t *testing.T) {
	base := files{"package.json": `{"workspaces": ["a"]}`, "a/package.json": `{"scripts": {"test": "x"}}`}
	for want, more := range map[string]files{
		"npm install --no-package-lock":  {},
		"npm ci":                         {"package-lock.json": ""},
		"pnpm install --frozen-lockfile": {"package.json": "{}", "pnpm-workspace.yaml": "packages: ['./*']", "pnpm-lock.yaml": ""},
		"yarn install --frozen-lockfile": {"yarn.lock": ""},
		"yarn install --immutable":       {"yarn.lock": "", ".yarnrc.yml": ""},
	} {
		_, c := initialise(t, base.with(more))
		equal(t, "the install", runOf(c, "install"), want)
		equal(t, "the check", runOf(c, "test-a"), strings.Fields(want)[0]+" run test")
	}
}

func TestProjectsOfTwoLanguagesInFoldersDoNotRunEachOthersChecks(t *testing.T) {
	_, c := initialise(t, module("api").with(files{
		"web/package.json": `{"devDependencies": {"vitest": "3"}, "scripts": {"test": "vitest run", "format": "prettier -w ."}}`, "web/package-lock.json": "",
	}))
	wantRuns(t, c, map[string]string{"api/a.go": "test-api", "web/package-lock.json": "test-web"})
	equal(t, "needs", needsOf(c, "test-web"), "install-web")
}

func TestACrateDependsOnItsPathsAndItsOwnDevDependencies(t *testing.T) {
	crate := func(name, more string) string { return "[package]\nname = '" + name + "'\n" + more }
	_, c := initialise(t, files{
		"Cargo.toml": "[workspace]\nmembers = ['crates/*']\nexclude = ['crates/old']\n[workspace.dependencies]\nbase = {path = 'crates/base'}\n",
		"Cargo.lock": "", "rust-toolchain.toml": "", "README.md": "",
		"crates/base/Cargo.toml": crate("base", "[dev-dependencies]\nfake = {path = '../../fake'}\nserde = '1'\n"),
		"crates/lib/Cargo.toml":  crate("shop_lib", "[dependencies]\nbase.workspace = true\n"),
		"crates/app/Cargo.toml":  crate("app", "[target.'cfg(unix)'.build-dependencies.shop_lib]\npath = '../lib'\n"),
		"crates/old/Cargo.toml":  crate("old", ""),
		"fake/Cargo.toml":        crate("fake", ""),
	})
	wantRuns(t, c, map[string]string{
		"README.md":              "",
		"crates/base/src/lib.rs": "lint test-app test-base test-lib",
		"fake/src/lib.rs":        "lint test-base test-fake",
		"crates/app/Cargo.toml":  "all",
		"rust-toolchain.toml":    "all",
	})
	equal(t, "the line", runOf(c, "test-lib"), "cargo test --locked -p shop_lib")
}

func TestOtherRepositoriesLeaveOutOnlyProse(t *testing.T) {
	_, c := initialise(t, files{
		"Makefile": "test:\n\t$(GO) test ./...\n", "package.json": `{"scripts": {"fmt:check": "prettier --check ."}}`,
		"README.md": "", "docs/guide.md": "",
	})
	wantRuns(t, c, map[string]string{"README.md": "fmt-check", "docs/guide.md": "fmt-check", "docs/docs.go": "all", "lib/testdata/a.md": "all"})
	equal(t, "the cache", strings.Join(c.Command("test").Env, " "), "GOFLAGS=-count=1")
}

func TestEveryPackageGetsANameOfItsOwn(t *testing.T) {
	long := strings.Repeat("long/", 10)
	dirs := []string{"a-b", "a/b", "a_b", "packages/a-b", long + "x", long + "y", "日本", "語", "with space, comma", "[id]", "null"}
	for i := range 300 {
		dirs = append(dirs, fmt.Sprint("many/", i))
	}
	all := files{}
	for _, dir := range dirs {
		maps.Copy(all, files{dir + "/go.mod": "module m\n", dir + "/a.go": "package a\n"})
	}
	_, c := initialise(t, all)
	checkOf := map[string]string{}
	for _, name := range c.Verify {
		checkOf[c.Command(name).Dir+"/a.go"] = name
	}
	if len(checkOf) != len(dirs) {
		t.Errorf("%d packages got %d checks", len(dirs), len(checkOf))
	}
	wantRuns(t, c, checkOf)
}

func TestTheFirstLineNamesASchemaThatIsThere(t *testing.T) {
	result, c := initialise(t, nil)
	first, _, _ := strings.Cut(c.Text, "\n")
	named := strings.TrimPrefix(first, "# yaml-language-server: $schema=")
	equal(t, "the schema", read(t, strings.TrimSuffix(result.Path, config.FileName), named), string(schema))
}

func TestAMakeTargetThatDoesMoreThanThePackagesChecksStaysInVerify(t *testing.T) {
	for makefile, want := range map[string]string{
		"test:\n\tcd api && go test ./...\n":          "test-api",
		"test:\n\tcd api && go test ./...\n\tctest\n": "test test-api",
		"test: e2e\n\tcd api && go test ./...\n":      "test test-api",
		"test:\n\tctest\n":                            "test test-api",
	} {
		_, c := initialise(t, module("api").with(files{"Makefile": makefile}))
		equal(t, makefile, strings.Join(c.Verify, " "), want)
	}
}

func TestAFileThatSourcesNameOutsideTheirPackageIsAnInput(t *testing.T) {
	_, c := initialise(t, module("api").with(module("lib")).with(files{
		"api/deep/a_test.go": `package a; var _ = []string{"../../shared/a.png", "../../missing", "../../../outside", "../.."}`,
		"shared/a.png":       "", "shared/b.png": "", "README.md": "",
		"rust/Cargo.toml":      "[workspace]\nmembers = ['app', 'base']",
		"rust/app/Cargo.toml":  "package.name = 'app'\ndependencies.base.path = '../base'",
		"rust/base/Cargo.toml": "package.name = 'base'",
		"rust/base/src/lib.rs": `#![doc = include_str!("../../../README.md")]`,
	}))
	wantRuns(t, c, map[string]string{"shared/a.png": "test-api", "shared/b.png": "", "README.md": "test-rust-app test-rust-base"})
}

func TestATargetThatLoopsOverThePackagesIsACommandButNoCheck(t *testing.T) {
	for recipe, isCheck := range map[string]bool{"for m in api lib; do (cd $$m && golangci-lint run); done": false, "cd api && golangci-lint run": true} {
		_, written := initialise(t, threeModules.with(files{"Makefile": "lint:\n\t" + recipe + "\n"}))
		if written.Command("lint") == nil || slices.Contains(written.Verify, "lint") != isCheck {
			t.Errorf("%s: verify is %v", recipe, written.Verify)
		}
	}
}
