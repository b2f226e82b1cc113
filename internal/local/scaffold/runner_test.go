package scaffold_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
)

// offered has each command's line, with what else init said of it.
func offered(c *config.Config) string {
	var lines []string
	for _, command := range c.Commands {
		line := command.Steps[0].Run.Script
		if slices.Contains(c.Verify, command.Name) {
			line += " (check)"
		}
		if command.Effect == execution.RepositoryMutation {
			line += " (writes)"
		}
		if command.Role == auth.Admin {
			line += " (admin)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

type offer struct {
	files files
	want  string
}

func wantOffers(t *testing.T, cases map[string]offer) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			_, written := initialise(t, c.files)
			equal(t, "the commands", offered(written), c.want)
		})
	}
}

const justfile = `set shell := ["bash", "-c"]
import 'tools/more.just'
alias t := test
text := '''
inside: a text
'''
default:
  @just --list
# Run the tests
[group: 'private']
test *args: build
  ctest {{args}}
build mode="a:b":
  cmake
one name:
  ctest {{name}}
[private]
helper:
_other:
loop cmd='x':
  cargo watch -x {{cmd}}
check: (loop 'check')
`

const taskfile = `version: '3'
includes: {api: ./api}
tasks:
  default: task --list
  test: {sources: ['*.c'], cmds: [ctest]}
  lint: {deps: [{task: 'api:tidy'}], cmd: cpplint}
  site: [hugo server]
  helper: {internal: true}
  wipe: {prompt: 'Sure?'}
`

const miseToml = `[tasks]
build = "cmake"
[tasks.test]
sources = ["*.c"]
run = ["ctest"]
[tasks.lint]
depends = ["lint:*"]
[tasks."lint:c"]
run = "clang-format -i a.c"
hide = true
[tasks.greet]
usage = 'arg "<name>"'
`

const rakefile = `RSpec::Core::RakeTask.new(:spec)
RuboCop::RakeTask.new
namespace :gem do
  desc "Send it"
  task :send do
    sh "gem push a.gem"
  end
end
task :helper
desc "Preview"
task site: :helper do
  sh "jekyll serve"
end
desc "Count"
task "count" => [:helper]
task default: :spec
`

const toxIni = `[tox]
envlist = py312
[testenv]
commands =
    pytest {posargs}
[testenv:{a,b}-x]
[testenv:lint]
commands = flake8
[testenv:tidy-up-imports]
commands =
    isort .
`

func TestInitReadsEachTaskRunner(t *testing.T) {
	wantOffers(t, map[string]offer{
		"just": {files{"justfile": justfile, "tools/more.just": "lint:\n  cpplint\n"}, "just test (check); just build; just lint (check)"},
		"Task": {
			files{"Taskfile.yml": taskfile, "api/Taskfile.yml": "includes: {top: ..}\ntasks: {tidy: go mod tidy}"},
			"task lint (writes); task --force test (check); task api:tidy (writes)",
		},
		"mise":  {files{"mise.toml": miseToml}, "mise run build; mise run lint (writes); mise run --force test (check)"},
		"Rake":  {files{"Rakefile": rakefile}, "rake spec (check); rake rubocop (check); rake gem:send (admin); rake count"},
		"Rails": {files{"Rakefile": "Rails.application.load_tasks", "Gemfile": "", "test/a.rb": ""}, "bundle exec rake test (check)"},
		"tox":   {files{"tox.ini": toxIni}, "tox -e py (check); tox -e lint (check); tox -e tidy-up-imports (writes)"},
		"tox in pyproject.toml": {
			files{"pyproject.toml": "[tool.tox.env_run_base]\ncommands = [['pytest']]\n[tool.tox.env.typing]\ncommands = [['mypy']]\n[tool.mypy]"},
			"tox -e py (check); tox -e typing (check)",
		},
		"tox with conditions": {files{"tox.ini": "[testenv]\ncommands =\n  tests: pytest\n", "pyproject.toml": ""}, "python3 -m pytest (check)"},
		"Maven":               {files{"pom.xml": "", "mvnw": ""}, "./mvnw --batch-mode verify (check); ./mvnw --batch-mode -DskipTests package"},
		"Gradle":              {files{"build.gradle.kts": ""}, "gradle --no-daemon --rerun-tasks check (check); gradle --no-daemon assemble"},
		"included makefiles": {
			files{"Makefile": "include mk/*.mk\n-include local.mk\n", "mk/a.mk": "include Makefile mk/b.inc\ntest: ; a", "mk/b.inc": "lint: ; b"},
			"make -B test (check); make -B lint (check)",
		},
		"forwarded targets": {files{"Makefile": "%: common-% ;\n.PHONY: common-vet\ncommon-vet: ; a\n"}, "make vet (check)"},
	})
}

func TestAMakeCheckCannotPassHavingRunNothing(t *testing.T) {
	beside := func(makefile string) files {
		return files{"Makefile": makefile, "tests/a": "", "package.json": `{"scripts": {"test": "jest"}}`}
	}
	const own, forced, other = "make test (check)", "make -B test (check)", "npm run test (check)"
	wantOffers(t, map[string]offer{
		"phony":               {beside(".PHONY: test\ntest: tests\n\ta\n"), own},
		"not phony":           {beside("test:\n\ta\n"), forced},
		"a folder's name":     {beside(".PHONY: test\ntest: tests\ntests:\n\ta\n"), forced},
		"a stamp":             {beside(".PHONY: test\ntest: .ok\n.ok:\n\ta\n"), forced},
		"a pattern's stamp":   {beside(".PHONY: test\ntest: a.ok\n%.ok:\n\ta\n"), forced},
		"no recipe":           {beside(".PHONY: test unit\ntest: unit tests\n"), other},
		"in a conditional":    {beside(".PHONY: test\nifdef CI\ntest:\n\ta\nendif\n"), other},
		"after a conditional": {beside(".PHONY: test\nifdef CI\nendif\ntest:\n\ta\n"), own},
	})
}

func TestATaskCheckCannotPassHavingRunNothing(t *testing.T) {
	beside := func(tasks string) files {
		return files{"Taskfile.yml": "tasks: {" + tasks + "}", "package.json": `{"scripts": {"test": "jest"}}`}
	}
	const forced, other = "task --force test (check)", "task test; npm run test (check)"
	wantOffers(t, map[string]offer{
		"a status":             {beside("test: {deps: [a]}, a: {internal: true, status: [b], cmd: c}"), forced},
		"an alias":             {beside("test: {deps: [s]}, a: {internal: true, aliases: [s], sources: [b], cmd: c}"), forced},
		"a task's platform":    {beside("test: {deps: [a]}, a: {internal: true, platforms: [darwin], cmd: c}"), other},
		"a command's platform": {beside("test: {cmds: [{cmd: c, platforms: [darwin]}]}"), other},
		"an include's alias": {
			files{
				"Taskfile.yml": "includes: {api: {taskfile: api.yml, internal: true, aliases: [x]}}\ntasks: {test: {deps: ['x:a']}}",
				"api.yml":      "tasks: {a: {sources: [b], cmd: c}}",
			},
			forced,
		},
	})
}

func TestAToxEnvironmentWhoseCommandsAreForOthersIsLeftOut(t *testing.T) {
	beside := func(ini string) files {
		return files{"tox.ini": ini + "[testenv:lint]\ncommands = flake8\n"}
	}
	const without, with = "tox -e lint (check)", "tox -e test (check); tox -e lint (check)"
	wantOffers(t, map[string]offer{
		"its own":        {beside("[testenv:test]\ncommands =\n  unit: a\n  !test: b\n"), without},
		"inherited":      {beside("[testenv]\ncommands =\n  py3{11,12}: a\n[testenv:test]\n"), without},
		"by reference":   {beside("[base]\ncommands =\n  unit: a\n[testenv]\ncommands = {[base]commands}\n[testenv:test]\n"), without},
		"but not for it": {beside("[testenv]\ncommands =\n  unit, test: a\n[testenv:test]\n"), with},
	})
}

func TestInitReadsTheMakefileThatMakeWould(t *testing.T) {
	both := files{"Makefile": "lint: ; a\n", "makefile": "test: ; a\n"}
	if root := both.repository(t).Dir; read(t, root, "Makefile") == read(t, root, "makefile") {
		t.Skip("this file system takes the two names for one")
	}
	_, written := initialise(t, both)
	equal(t, "the commands", offered(written), "make -B test (check)")
}

func TestInitPrefersTheProjectsOwnTarget(t *testing.T) {
	wantOffers(t, map[string]offer{
		"under another name": {
			files{"Makefile": "types:\n\t$(PYTHON) -m mypy src\n", "pyproject.toml": "[tool.mypy]"}, "make -B types (check); python3 -m pytest (check)",
		},
		"in its environment": {files{"Makefile": "check:\n\tpytest tests\n", "pyproject.toml": "", "poetry.lock": ""}, "poetry run make -B check (check)"},
		"that enters it":     {files{"Makefile": "test:\n\tuv run pytest\n", "pyproject.toml": "", "uv.lock": ""}, "make -B test (check)"},
		"but not for another language": {
			files{"justfile": "test:\n  cargo test\n", "package.json": `{"scripts": {"test": "jest"}}`}, "just test (check); npm run test (check)",
		},
		"and its own code": {
			files{"pyproject.toml": "[project]\nname = 'my-lib'\n[tool.mypy]", "my_lib/a.py": ""}, "python3 -m pytest (check); python3 -m mypy my_lib (check)",
		},
		"and its settings": {
			files{"pyproject.toml": "[tool.mypy]\nfiles = ['src']\n[tool.ruff]\nfix = true"},
			"python3 -m pytest (check); python3 -m ruff check --no-fix . (check); python3 -m mypy (check); python3 -m ruff format . (writes)",
		},
	})
}

func TestATargetThatDependsOnAFormatterWrites(t *testing.T) {
	wantOffers(t, map[string]offer{
		"a prerequisite's prerequisite": {
			files{"Makefile": "test: pretty\n\tpytest\npretty: style\nstyle:\n\t@black .\n", "pyproject.toml": ""},
			"make test (writes); make pretty (writes); make style (writes); python3 -m pytest (check)",
		},
		"a call":              {files{"Makefile": "lint:\n\t$(MAKE) fmt\nfmt:\n\t./x\n"}, "make lint (writes); make fmt (writes)"},
		"a script's hook":     {files{"package.json": `{"scripts": {"test": "jest", "pretest": "prettier -w ."}}`}, "npm run test (writes)"},
		"an argument":         {files{"justfile": "lint:\n  just run black --check\nrun *a:\nblack:\n  black .\n"}, "just lint (check); just black (writes)"},
		"one that only looks": {files{"Makefile": "lint: fmt\nfmt:\n\tblack --check .\n"}, "make -B lint (check); make fmt"},
		"one that compares":   {files{"Makefile": "check:\n\tgo mod tidy\n\tgit diff --exit-code\n"}, "make -B check (check)"},
	})
}

func TestAScriptIsLeftOutIfWhatItRunsNeverEnds(t *testing.T) {
	for script, ends := range map[string]bool{
		"vite": false, "cross-env A=1 vite --port 1": false, "tsc && npx vite preview": false, "next dev": false, "npm run inner": false,
		`concurrently "tsc -w" "x"`: false, "docker compose up": false, "jest --watchAll": false, "run-p in*": false,
		"vite build": true, "vite --mode x build": true, "vitest run": true, "mocha --ui bdd": true, "jest --watchAll=false": true,
		"docker compose up -d": true, "echo vite": true, "pip install uvicorn": true, "vite preview & cypress run": true,
	} {
		_, c := initialise(t, files{"package.json": `{"scripts": {"inner": "vite", "app": ` + strconv.Quote(script) + `}}`})
		if kept := c.Command("app") != nil; kept != ends {
			t.Errorf("%s: kept is %v", script, kept)
		}
	}
}

func TestReactScriptsTestsRunOnlyUnderCI(t *testing.T) {
	app := files{"package.json": `{"scripts": {"test": "react-scripts test"}}`}
	for _, f := range []files{app, app.with(files{"Makefile": "test:\n\tnpm test\n"})} {
		if _, c := initialise(t, f); !strings.Contains(c.Text, "    env:\n      CI: \"true\"\n") {
			t.Errorf("no CI in:\n%s", c.Text)
		}
	}
}

func TestUVGetsTheExtrasThatAToolNeeds(t *testing.T) {
	const extras, groups = "[project.optional-dependencies]\n", "[dependency-groups]\n"
	for manifest, want := range map[string]string{
		extras + "dev = ['pytest>=8']\ngpu = ['torch']":                    "uv run --extra dev pytest",
		extras + "test = ['httpx']\n" + groups + "dev = ['pytest']":        "uv run --extra test pytest",
		extras + "dev = ['pytest']\n" + groups + "dev = ['pytest']":        "uv run pytest",
		groups + "qa = ['pytest']":                                         "uv run --group qa pytest",
		groups + "tests = ['pytest']\n[tool.uv]\ndefault-groups = ['all']": "uv run pytest",
	} {
		_, c := initialise(t, files{"pyproject.toml": manifest, "uv.lock": ""})
		equal(t, manifest, runOf(c, "test"), want)
	}
}

func TestTheCratesChecksKeepTheFeaturesOfTheTargetThatTheyReplace(t *testing.T) {
	_, c := initialise(t, files{
		"justfile": "test:\n  cargo test --all --all-features\n", "Cargo.toml": "[workspace]\nmembers = ['a']", "a/Cargo.toml": "[package]\nname = 'a'",
	})
	equal(t, "verify", strings.Join(c.Verify, " "), "lint test-a")
	equal(t, "the crate's check", runOf(c, "test-a"), "cargo test -p a --all-features")
}

func TestInitSaysWhichFilesItPassedOver(t *testing.T) {
	result, _ := initialise(t, files{
		"GNUmakefile": "include $(SDK)/rules.mk\ntest: ; a\n", "Makefile": "", "Taskfile.yml": "tasks: [", "Rakefile": "", "CMakeLists.txt": "",
		"api/pyproject.toml": "", "pom.xml": "", "core/pom.xml": "", "testdata/justfile": "", "mise.toml": "[tools]",
	})
	var got []string
	for _, one := range result.PassedOver {
		reason, _, _ := strings.Cut(one.Reason, ":")
		got = append(got, one.File+": "+reason)
	}
	equal(t, "passed over", strings.Join(got, "\n"), `$(SDK)/rules.mk: GNUmakefile includes it, but it names no file of the repository
Taskfile.yml: it cannot be read
Makefile: GNUmakefile comes first
Rakefile: it has no command to add
api/pyproject.toml: such a file is read only at the root
CMakeLists.txt: init does not know this kind of file`)
}
