package scaffold

import (
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

var (
	workflowFile = lazyregexp.New(`^\.(github|gitea|forgejo)/workflows/[\w.-]+\.ya?ml$`)
	// A workflow that calls Majordomus may report any check, and so may one that is joined to another of the repository's.
	mayReport = lazyregexp.New(`(?i)majordomus|workflow_call|uses["']?:\s*["']?\./`)
	pathLike  = lazyregexp.New(`[\pL\d_@+./-]+`)
)

// ownWorkflow is a CI workflow that bears on one package only.
type ownWorkflow struct {
	file, dir string
	checks    []*draft
}

// ownWorkflows returns the workflows that need not be shared.
func (t tree) ownWorkflows(drafts []*draft) (own []ownWorkflow) {
	checksIn := map[string][]*draft{}
	for _, d := range drafts {
		if d.scoped && d.verifies() && d.dir != "" {
			checksIn[d.dir] = append(checksIn[d.dir], d)
		}
	}
	for _, file := range t.paths {
		if !workflowFile.MatchString(file) {
			continue
		}
		dir := t.ownerOf(file, checksIn)
		// Checks that take in all that lies outside the packages would gain nothing.
		checks := slices.DeleteFunc(slices.Clone(checksIn[dir]), func(d *draft) bool { return d.dependsOn(file) })
		if len(checks) > 0 {
			own = append(own, ownWorkflow{file, dir, checks})
		}
	}
	return own
}

func (d *draft) dependsOn(file string) bool {
	takesIn := func(one *draft) bool { return one.inputs == nil || selects(asPatterns(one.inputs), file) }
	return takesIn(d) || slices.ContainsFunc(d.needs, takesIn)
}

// ownerOf returns the folder that a workflow is named for, if its text has a path to that package and names no other.
func (t tree) ownerOf(file string, checksIn map[string][]*draft) (owner string) {
	text, err := t.read(file)
	if err != nil || mayReport.MatchString(text) {
		return ""
	}
	hasPath := false
	for _, word := range pathLike.FindAllString(text, -1) {
		dir := packageNamed(word, checksIn)
		if dir == "" {
			continue
		}
		if owner != "" && owner != dir {
			return ""
		}
		owner = dir
		// A bare word, such as a job's name, may match a folder by chance.
		hasPath = hasPath || (strings.Contains(word, "/") && strings.HasPrefix(strings.TrimPrefix(word, "./"), dir))
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if !hasPath || !words(slug(path.Base(owner))).MatchString(slug(name)) {
		return ""
	}
	return owner
}

// packageNamed returns the innermost package that a path leads into. The path may start with anything, such as a variable.
func packageNamed(word string, checksIn map[string][]*draft) string {
	parts := strings.Split(word, "/")
	for from := range parts {
		for to := len(parts); to > from; to-- {
			if dir := strings.Join(parts[from:to], "/"); checksIn[dir] != nil {
				return dir
			}
		}
	}
	return ""
}

// takeIn adds its package's workflows to a check's inputs.
func (d *draft) takeIn(own []ownWorkflow) {
	for _, w := range own {
		if slices.Contains(w.checks, d) {
			d.inputs = append(slices.Clip(d.inputs), w.file)
		}
	}
}

// unshareWorkflows moves each package's own from the shared inputs to those of its checks.
func (p *proposal) unshareWorkflows() {
	for _, d := range p.drafts {
		d.takeIn(p.own)
	}
	for _, w := range p.own {
		p.shared = append(p.shared, "!"+w.file)
	}
}
