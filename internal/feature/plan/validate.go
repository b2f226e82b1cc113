package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Severity says whether a finding fails validation.
type Severity string // @name PlanSeverity

// The severities.
const (
	Failure Severity = "failure"
	Warning Severity = "warning"
)

// Finding is something wrong with a file of the plan.
type Finding struct {
	Severity Severity `json:"severity"`
	Code     string   `json:"code" example:"cycle"`
	Path     string   `json:"path"`
	Line     int      `json:"line,omitempty"`
	// The record that the file holds.
	ID         string `json:"id,omitempty"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion,omitempty"`
} // @name PlanFinding

func (f Finding) String() string {
	if f.Line == 0 {
		return f.Path + ": " + f.Message
	}
	return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
}

// Validation is the output of plan.validate.
type Validation struct {
	// No finding is a failure.
	Valid    bool `json:"valid"`
	Files    int  `json:"files"`
	Failures int  `json:"failures"`
	Warnings int  `json:"warnings"`
	// Failures first, then by path and line.
	Findings []Finding `json:"findings"`
} // @name PlanValidation

// Validate checks every file, and how they fit together.
func (p *Plan) Validate() *Validation {
	findings := slices.Concat(p.cycles, p.duplicates(), p.overlaps())
	for _, f := range p.files {
		findings = append(findings, f.findings...)
	}
	for _, n := range slices.Concat(p.milestones, p.issues) {
		findings = append(findings, p.checkLinks(n)...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	v := &Validation{Files: len(p.files), Findings: append([]Finding{}, findings...)}
	for _, finding := range findings {
		if finding.Severity == Failure {
			v.Failures++
		}
	}
	v.Valid, v.Warnings = v.Failures == 0, len(findings)-v.Failures
	return v
}

func cycleFinding(cycle []*node) Finding {
	const most = 30
	var ids []string
	for _, n := range cycle[:min(len(cycle), most)] {
		ids = append(ids, n.ID)
	}
	if len(cycle) > most {
		ids = append(ids, fmt.Sprintf("%d more", len(cycle)-most))
	}
	f := cycle[0].file
	return f.finding(Failure, "cycle", f.lines.dependsOn, "Remove one of these dependencies.", "the dependencies form a cycle: %s -> %s", strings.Join(ids, " -> "), f.id)
}

func (p *Plan) duplicates() (findings []Finding) {
	owners := map[string]*file{}
	for _, f := range p.files {
		if f.kind() == "" {
			continue
		}
		// A file system that ignores letter case holds only one of them.
		id := strings.ToLower(cmp.Or(f.declared, f.id))
		if other := owners[id]; other != nil {
			findings = append(findings, f.duplicateOf(other))
		} else {
			owners[id] = f
		}
	}
	return findings
}

func (f *file) duplicateOf(other *file) Finding {
	return f.finding(Failure, "duplicate_id", f.lines.id, "Give one of them another id.", "%s has the id %.80q too", other.path, cmp.Or(other.declared, other.id))
}

// lostMilestone says why an issue's milestone is not in the plan, or returns nil.
func (p *Plan) lostMilestone(issue *node) *Finding {
	switch f := issue.file; {
	case issue.Milestone == "":
		return new(f.finding(Failure, "no_milestone", f.lines.milestone, "Add `milestone: ID`.", "it names no milestone"))
	case p.byID[Milestone][issue.Milestone] == nil:
		return new(f.finding(Failure, "unknown_milestone", f.lines.milestone, "Correct the id, or mend that milestone's file.", "%.80q is no readable milestone", issue.Milestone))
	}
	return nil
}

func (p *Plan) checkLinks(n *node) (findings []Finding) {
	f, seen := n.file, map[string]int{}
	note := func(severity Severity, code string, line int, suggestion, format string, args ...any) {
		findings = append(findings, f.finding(severity, code, line, suggestion, format, args...))
	}
	for _, id := range n.DependsOn {
		seen[id]++
		switch {
		case seen[id] == 2:
			note(Warning, "repeated_dependency", f.lines.dependsOn, "List it once.", "it depends on %.80q more than once", id)
		case seen[id] > 2:
		case id == n.ID:
			note(Failure, "self_dependency", f.lines.dependsOn, "Remove that dependency.", "it depends on itself")
		case p.byID[n.Kind][id] == nil:
			note(Failure, "unknown_dependency", f.lines.dependsOn, "Correct the id, or mend that record's file.", "it depends on %.80q, which is no readable %s", id, n.Kind)
		}
	}
	if n.Kind == Milestone && len(n.members) == 0 && !n.status.finished() {
		note(Warning, "empty_milestone", 0, "Add one with `majordomus plan new`.", "the milestone has no issues")
	}
	if lost := p.lostMilestone(n); n.Kind == Issue && lost != nil {
		findings = append(findings, *lost)
	}
	if begun := n.StartedAt+n.VerifiedAt+n.CompletedAt != "" && !n.isCancelled(); begun {
		if waiting := p.unfinishedDependencies(n); len(waiting) > 0 {
			note(Failure, "begun_early", f.lines.dependsOn, "Finish that first, or remove the dependency.", "work has begun while a dependency is not DONE: %s", some(waiting))
		}
	}
	return findings
}

// overlaps warns of each READY or ACTIVE issue whose scope lies within that of another such issue in its wave.
func (p *Plan) overlaps() (findings []Finding) {
	type claim struct {
		wave int
		path string
	}
	open := slices.DeleteFunc(slices.Clone(p.issues), func(n *node) bool { return n.status != Ready && n.status != Active })
	owners := map[claim]*node{}
	for _, n := range slices.Backward(open) {
		for _, entry := range n.Scope {
			// The default scope says nothing of where the work will be.
			if entry != "." {
				owners[claim{n.wave, cleanScope(entry)}] = n
			}
		}
	}
	rival := func(n *node) (*node, string) {
		for _, entry := range n.Scope {
			if entry == "." {
				continue
			}
			for within := cleanScope(entry); ; within = path.Dir(within) {
				if other := owners[claim{n.wave, within}]; other != nil && other != n {
					return other, entry
				}
				if within == path.Dir(within) {
					break
				}
			}
		}
		return nil, ""
	}
	for _, n := range open {
		if other, entry := rival(n); other != nil {
			findings = append(findings, n.file.finding(Warning, "scope_overlap", 0, "Narrow a scope, or make one depend on the other.",
				"its scope %.120q lies within that of %s, which is open in the same wave", entry, other.ID))
		}
	}
	return findings
}

func cleanScope(entry string) string {
	return path.Clean(strings.TrimSuffix(strings.TrimLeft(entry, "/"), "**"))
}
