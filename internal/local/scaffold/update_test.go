package scaffold_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/scaffold"
)

// In a marked file, «this» is what the update adds, and all else is there before and after it.
func beforeAndAfter(marked string) (before, after string) {
	for part := range strings.SplitSeq(marked, "»") {
		kept, added, _ := strings.Cut(part, "«")
		before, after = before+kept, after+kept+added
	}
	return before, after
}

const newCheck = `  test-lib:
    run: GOWORK=off go test -count=1 ./...
    dir: lib
    streams: merged
    inputs: [lib]
`

func TestUpdateOnlyAdds(t *testing.T) {
	for name, marked := range map[string]string{
		"lists on one line": `# Ours.
verify: [test-api«, test-lib»]   # keep ]
commands:
  test-api:   # slow
    run: make test
    dir: api
    inputs: ["é", api, '!api/it''s'«, lib» ]
«
` + newCheck + `»
  # later: something

plan: {evidence: proven}
`,
		"lists of lines, and a new name": `commands:
  backend:
    dir: ./api/
    inputs:
    - api # ours
«    - lib
»    run: |
      make test
      # part of the script
«
` + newCheck + `»verify:
  - backend@linux
«  - test-lib
»`,
		"single values, and no last newline": `verify: «[»test-api«, test-lib]»
commands:
  test-api: {run: x, dir: api, inputs: «[»api«, lib]»}«

` + newCheck + `»`,
		"a package that was commented out": `verify: [test-api]
commands:
  test-api: {run: x, dir: api, inputs: [api«, lib»]}
  # test-lib:
`,
		"a narrowed input, and a check taken out of verify": `verify: [test-api]
commands:
  test-api: {run: x, dir: api, inputs: [api, "lib/*.go"]}
` + newCheck,
		"a check of the whole content": "verify: [test-api]\ncommands:\n  test-api: {run: x, dir: api}\n" + newCheck,
		"no commands yet": `verify:« [test-api, test-lib]» # none
commands:
«  test-api:
    run: GOWORK=off go test -count=1 ./...
    dir: api
    streams: merged
    inputs: [api, lib]

` + newCheck + "»",
	} {
		for system, text := range map[string]string{"Unix": marked, "Windows": "\uFEFF" + strings.ReplaceAll(marked, "\n", "\r\n")} {
			t.Run(name+" from "+system, func(t *testing.T) {
				before, after := beforeAndAfter(text)
				root := module("api", "../lib").with(module("lib")).with(files{config.FileName: before}).repository(t).Dir
				for _, run := range []string{"the first run", "the second run"} {
					update(t, root)
					equal(t, run, read(t, root, config.FileName), after)
				}
			})
		}
	}
}

func TestUpdateAddsANewDependencysFolderAndBuild(t *testing.T) {
	repo := npmWorkspace.repository(t)
	if _, err := scaffold.Init(t.Context(), repo.Dir, []byte("an older schema")); err != nil {
		t.Fatal(err)
	}
	files{
		".nvmrc":                      "22",
		"packages/apart/package.json": `{"name": "apart", "dependencies": {"new": "*"}, "scripts": {"lint": "eslint"}}`,
		"packages/new/package.json":   `{"name": "new", "scripts": {"build": "tsc", "test": "x"}}`,
		"packages/new/a.ts":           "",
	}.writeTo(repo)
	update(t, repo.Dir)

	c := parse(t, read(t, repo.Dir, config.FileName))
	equal(t, "needs", needsOf(c, "lint-apart"), "install build-new")
	equal(t, "inputs", fmt.Sprint(c.Command("lint-apart").Inputs), "[packages/apart packages/new]")
	equal(t, "verify", strings.Join(c.Verify, " "), "lint-apart test-app test-base test-lib test-new")
	equal(t, "shared inputs", fmt.Sprint(c.SharedInputs), "[package-lock.json .nvmrc]")
	equal(t, "the schema", read(t, repo.Dir, scaffold.SchemaFile), string(schema))
	equal(t, "a second run", fmt.Sprint(update(t, repo.Dir).Added), "[]")
}

func TestUpdateLeavesASharedListToAPerson(t *testing.T) {
	const text = "x-in: &in [api]\ncommands:\n  test-api: {run: x, dir: api, inputs: *in}\n  old: {run: x, dir: old}\n" + newCheck
	root := module("api", "../lib").with(module("lib")).with(files{config.FileName: text}).repository(t).Dir
	result := update(t, root)
	equal(t, "by hand", fmt.Sprint(result.ByHand, result.NeedsAPerson()), "[{commands.test-api.inputs [lib]}] true")
	equal(t, "gone", fmt.Sprint(result.Gone), "[old]")
	equal(t, "the file", read(t, root, config.FileName), text)
}

func TestUpdateNeedsAFileThatParses(t *testing.T) {
	for code, f := range map[fault.Code]files{fault.NotFound: {}, fault.InvalidInput: {config.FileName: "comands:"}} {
		if _, err := scaffold.Update(t.Context(), f.repository(t).Dir, schema); !fault.Is(err, code) {
			t.Errorf("got %v, want %s", err, code)
		}
	}
}
