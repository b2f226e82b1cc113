package scaffold

import (
	"slices"

	"github.com/majordomus/majordomus/internal/config"
)

// maxDrafts keeps what one generated build file adds short enough to read. Checks are never left out.
const maxDrafts = 100

// draft is a command that init proposes.
type draft struct {
	// name is what it does, such as test, until discover makes it a name that no other has.
	name, title, run string
	// note is a comment above it.
	note string
	// source is the file that it was found in, and kind that of its project.
	source, kind string
	// wraps is the kind of project whose tests are all that a make target runs.
	wraps string
	// dir is empty for the root.
	dir string
	// env holds "NAME: value" lines.
	env    []string
	inputs []string
	needs  []*draft

	check, writes, admin bool
	// scoped marks what belongs to one package of several.
	scoped bool
	// readsProse marks a check that gets no inputs, since it looks at every file.
	readsProse bool
}

// kinds are the kinds of project. The label tells a command from another kind's with the same name.
var kinds = []struct {
	label string
	find  func(tree) ([]*draft, error)
}{{"make", findMake}, {"js", findJavaScript}, {"go", findGo}, {"cargo", findCargo}, {"py", findPython}}

// proposal is what a repository's build files offer.
type proposal struct {
	drafts []*draft
	shared []string
	// own are the workflows in shared folders that belong to one package.
	own []ownWorkflow
}

func discover(t tree) (p proposal, err error) {
	for _, kind := range kinds {
		found, err := kind.find(t)
		if err != nil {
			return p, err
		}
		for _, d := range found {
			d.kind = kind.label
		}
		p.drafts = append(p.drafts, found...)
	}
	p.preferScopedTests()
	p.drafts = nameAll(p.drafts)
	if !slices.ContainsFunc(p.drafts, (*draft).verifies) {
		p.verifyByBuilding()
	}
	for _, d := range p.drafts {
		if d.verifies() && d.inputs == nil && !d.readsProse {
			d.inputs = t.allButProse()
		}
		if d.scoped && p.shared == nil {
			p.shared = t.existing(top, sharedFiles...)
		}
	}
	p.own = t.ownWorkflows(p.drafts)
	return p, nil
}

func (d *draft) verifies() bool { return d.check && !d.writes }

const coveredNote = "Not in verify: each package has a check of its own."

// preferScopedTests takes out of verify a `make test` that only starts the tests which the packages' checks run.
func (p proposal) preferScopedTests() {
	isScoped := map[string]bool{}
	for _, d := range p.drafts {
		if d.kind == "make" || d.name != "test" || !d.verifies() {
			continue
		}
		if !d.scoped {
			return // the make target stands in for this one
		}
		isScoped[d.kind] = true
	}
	for _, d := range p.drafts {
		if d.name == "test" && isScoped[d.wraps] {
			d.check, d.note, d.env = false, coveredNote, nil
		}
	}
}

func (p proposal) verifyByBuilding() {
	for _, d := range p.drafts {
		d.check = d.check || d.name == "build"
	}
}

// sources returns the files that gave any draft.
func (p proposal) sources() []string {
	files := []string{}
	for _, d := range p.drafts {
		if !slices.Contains(files, d.source) {
			files = append(files, d.source)
		}
	}
	return files
}

func from(source string, drafts []draft) []*draft {
	var found []*draft
	for _, d := range drafts {
		if d.source = source; config.IsName(d.name) && (d.check || len(found) < maxDrafts) {
			found = append(found, &d)
		}
	}
	return found
}

// workingDir is a folder as a command's dir.
func workingDir(dir string) string {
	if dir == top {
		return ""
	}
	return dir
}
