package scaffold_test

import (
	"fmt"
	"testing"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/local/scaffold"
)

const (
	apiWorkflow = ".github/workflows/api.yml"
	libWorkflow = ".github/workflows/lib.yml"
	forAPI      = "on: {push: {paths: [api/**]}}\n"
	forLib      = "on: {push: {paths: [lib/**]}}\n"
)

var threeModules = module("api", "../lib").with(module("lib")).with(module("api/v2"))

func TestAWorkflowIsSharedUnlessItIsOnePackagesOwn(t *testing.T) {
	for name, c := range map[string]struct{ file, text, runs string }{
		"named for the folder that it names":  {apiWorkflow, forAPI, "test-api"},
		"a dependency's":                      {libWorkflow, forLib, "test-lib"},
		"a longer name, on Forgejo":           {".forgejo/workflows/nightly-api.yaml", "working-directory: ./api", "test-api"},
		"a package inside another":            {".gitea/workflows/api-v2.yml", "paths: [api/v2/**]", "test-api-v2"},
		"a word that only starts like lib":    {apiWorkflow, forAPI + "runs-on: lib-latest", "test-api"},
		"named for no folder":                 {".github/workflows/rapid.yml", forAPI, "all"},
		"named for another folder":            {libWorkflow, forAPI, "all"},
		"no path to the folder":               {apiWorkflow, "name: api\nrun: curl example.com/api", "all"},
		"names another package":               {apiWorkflow, forAPI + "run: cd lib", "all"},
		"names another after a variable":      {apiWorkflow, forAPI + "run: cd $ROOT/lib/x", "all"},
		"calls Majordomus":                    {apiWorkflow, forAPI + "env: {MAJORDOMUS_URL: x}", "all"},
		"can be called by another":            {apiWorkflow, forAPI + "workflow_call:", "all"},
		"uses an action from this repository": {apiWorkflow, forAPI + "uses: './.github/actions/check'", "all"},
	} {
		t.Run(name, func(t *testing.T) {
			_, written := initialise(t, threeModules.with(files{c.file: c.text, ".github/workflows/ci.yml": ""}))
			wantRuns(t, written, map[string]string{c.file: c.runs, ".github/workflows/new.yml": "all"})
		})
	}
}

func TestAWorkflowThatTheInstallTakesInStaysShared(t *testing.T) {
	_, written := initialise(t, npmWorkspace.with(files{libWorkflow: "paths: [packages/lib/**]"}))
	equal(t, "shared inputs", fmt.Sprint(written.SharedInputs), "[.github/workflows package-lock.json]")
}

func TestUpdateGivesAWorkflowToItsPackageAndTakesItBack(t *testing.T) {
	repo := threeModules.repository(t)
	if _, err := scaffold.Init(t.Context(), repo.Dir, schema); err != nil {
		t.Fatal(err)
	}
	const newWorkflow = ".github/workflows/new.yml"
	for _, step := range []struct {
		change files
		runs   map[string]string
	}{
		{files{apiWorkflow: forAPI}, map[string]string{apiWorkflow: "test-api", newWorkflow: "all"}},
		{module("new").with(files{newWorkflow: "paths: [new/**]"}), map[string]string{apiWorkflow: "test-api", newWorkflow: "test-new"}},
		{files{apiWorkflow: forAPI + "run: majordomus verify"}, map[string]string{apiWorkflow: "all", newWorkflow: "test-new"}},
		{files{apiWorkflow: forAPI}, map[string]string{apiWorkflow: "all"}},
	} {
		step.change.writeTo(repo)
		update(t, repo.Dir)
		wantRuns(t, parse(t, read(t, repo.Dir, config.FileName)), step.runs)
		equal(t, "a second run", fmt.Sprint(update(t, repo.Dir).Added), "[]")
	}
}

func TestUpdateKeepsWhatPeopleDecidedAboutAWorkflow(t *testing.T) {
	const check = "commands:\n  test-api: {run: x, dir: api, inputs: [api, lib]}\n" + newCheck
	for name, marked := range map[string]string{
		"their own check in that folder": `shared_inputs: [.github/workflows«, "!.github/workflows/api.yml"»]
commands:
  test-api: {run: x, dir: api, inputs: [api, lib«, .github/workflows/api.yml»]}
  lint-api: {run: y, dir: api, inputs: [api«, .github/workflows/api.yml»]}
` + newCheck,
		"shared by name":            "shared_inputs: [.github/workflows, .github/workflows/api.yml]\n" + check,
		"its pattern commented out": "shared_inputs: [.github/workflows]\n# - \"!.github/workflows/api.yml\"\n" + check,
		"the folder not shared":     "# - .github/workflows\n" + check,
		"another left out by them":  "shared_inputs: [.github/workflows, '!.github/workflows/ci.yml', .github/workflows/api.yml]\n" + check,
		"the check commented out":   "shared_inputs: [.github/workflows]\ncommands:\n  # test-api:\n" + newCheck,
		"inputs behind an anchor":   "shared_inputs: [.github/workflows]\ncommands:\n  test-api: {run: x, dir: api, inputs: &in [api, lib]}\n" + newCheck,
		"a list that ends where a new check goes": `shared_inputs: [.github/workflows«, "!.github/workflows/api.yml"»]
verify: [test-api«, test-lib»]
commands:
  test-api:
    run: x
    dir: api
    inputs:
      - api
«      - lib
      - .github/workflows/api.yml

` + newCheck + "»",
	} {
		t.Run(name, func(t *testing.T) {
			before, after := beforeAndAfter(marked)
			root := module("api", "../lib").with(module("lib")).with(files{config.FileName: before, apiWorkflow: forAPI, ".github/workflows/ci.yml": ""}).repository(t).Dir
			update(t, root)
			equal(t, "the file", read(t, root, config.FileName), after)
		})
	}
}
