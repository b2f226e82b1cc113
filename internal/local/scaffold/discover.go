package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// maxDrafts keeps what one generated build file adds short enough to read. Checks are never left out.
const maxDrafts = 100

// draft is a command that init proposes.
type draft struct {
	// name is what it does, such as test, until discover makes it a name that no other has.
	name, title, run string
	// In a check, forcedStart replaces plainStart in run, so that the runner cannot skip the target as up to date.
	plainStart, forcedStart string
	// note is a comment above it.
	note string
	// source is the file that it was found in, and kind that of its project.
	source, kind string
	// wraps is the kind of project whose tests are all that a target runs.
	wraps string
	// script is all that a target runs.
	script script
	// tool matches the command that a guess runs.
	tool *lazyregexp.Regexp
	// dir is empty for the root.
	dir string
	// env holds "NAME: value" lines.
	env    []string
	inputs []string
	needs  []*draft
	// report is how a check's tests are read, where that is sure to work.
	report report

	check, writes, admin bool
	// entersEnvironment marks a target whose file starts Python's tools in their environment.
	entersEnvironment bool
	// platformBound marks a target that does not run everywhere, and so proves nothing.
	platformBound bool
	// general marks a target of a task runner that belongs to no one language.
	general bool
	// scoped marks what belongs to one package of several.
	scoped bool
	// readsProse marks a check that gets no inputs, since it looks at every file.
	readsProse bool
}

// kinds are the kinds of project. The label tells a command from another kind's with the same name.
var kinds = []struct {
	label string
	find  func(tree) ([]*draft, error)
}{{"js", findJavaScript}, {"go", findGo}, {"cargo", findCargo}, {"py", findPython}, {"rake", findRake}, {"maven", findMaven}, {"gradle", findGradle}}

// taskRunners come before the kinds of project. Each reads the first of its files that the root has.
var taskRunners = []struct {
	label string
	files []string
	read  func(t tree, file string) (runner, error)
}{{"make", makefiles, readMake}, {"just", justfiles, readJust}, {"task", taskfiles, readTaskfile}, {"mise", miseFiles, readMise}}

// proposal is what a repository's build files offer.
type proposal struct {
	drafts []*draft
	shared []string
	// own are the workflows in shared folders that belong to one package.
	own []ownWorkflow
	// used are the files that offered a command, even one that another replaced, and those that they include.
	used       []string
	passedOver []PassedOver
}

func discover(t tree) (p proposal, err error) {
	p.addTargets(t)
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
	p.used = append(p.used, p.sources()...)
	p.enterPythonEnvironment(t)
	p.preferOwnTargets()
	p.preferScopedTests()
	p.leaveOutSweeps()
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
	p.notePassedOver(t)
	return p, nil
}

func (p *proposal) addTargets(t tree) {
	for _, kind := range taskRunners {
		file, ok := t.first(kind.files)
		if !ok {
			continue
		}
		r, err := kind.read(t, file)
		if err != nil {
			p.passedOver = append(p.passedOver, PassedOver{file, unreadable(err)})
			continue
		}
		entersEnvironment := t.anyMatches(r.files, pythonEnvironment)
		offered := r.drafts()
		kept := from(file, offered)
		if len(kept) >= maxDrafts && len(offered) > len(kept) {
			r.passOver(file, fmt.Sprintf("only its checks and its first %d targets were taken", maxDrafts))
		}
		for _, d := range kept {
			d.kind, d.general = kind.label, true
			d.entersEnvironment = entersEnvironment
			p.drafts = append(p.drafts, d)
		}
		p.used = append(p.used, r.files[1:]...)
		p.passedOver = append(p.passedOver, r.passedOver...)
	}
}

func (d *draft) verifies() bool { return d.check && !d.writes && !d.platformBound }

func (p proposal) verifyByBuilding() {
	for _, d := range p.drafts {
		if d.name == "build" {
			d.makeCheck()
		}
	}
}

func (d *draft) makeCheck() {
	d.check = true
	if d.verifies() {
		d.run = strings.Replace(d.run, d.plainStart, d.forcedStart, 1)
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
		d.source = source
		if config.IsName(d.name) && (d.check || len(found) < maxDrafts) {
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
