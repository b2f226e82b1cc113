package plan

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/decode"
	"github.com/majordomus/majordomus/internal/text/typo"
)

// This file makes sure that a broken or ambiguous plan file never unblocks or completes anything.

// holdingKeys are the keys that hold a record back: misspelling one would make it READY or DONE too early.
// Each is listed with the other names that people give it.
var holdingKeys = map[string][]string{
	"depends_on":        {"depends", "depends_upon", "dependency", "dependencies", "deps", "blocked_by"},
	"evidence_required": {"required_evidence"},
}

// holdingKeyLike returns the holding key that an unknown key was meant to be, or "".
func holdingKeyLike(unknown string) string {
	for key, otherNames := range holdingKeys {
		if typo.Closest(unknown, key) != "" || slices.Contains(otherNames, unknown) {
			return key
		}
	}
	return ""
}

var milestoneLine = regexp.MustCompile(`(?im)^["']?milestone["']?[ \t]*:[ \t]*["']?([^\s"']*)`)

// milestonesIn finds the milestones that an unparsable issue file names. With a merge conflict, there may be two.
func milestonesIn(data []byte) (ids []string) {
	text, _ := decode.Text(data) // what is not text names none
	for _, match := range milestoneLine.FindAllStringSubmatch(text, -1) {
		ids = append(ids, match[1])
	}
	return ids
}

// kind returns the kind of the file's record. For an unreadable file it goes by the folder, and for any other file it is "".
func (f *file) kind() Kind {
	if f.record != nil {
		return f.record.Kind
	}
	return map[string]Kind{issuesDir: Issue, milestoneDir: Milestone}[path.Base(path.Dir(f.path))]
}

// identity is an id as a file system that ignores letter case sees it.
type identity struct {
	kind Kind
	id   string
}

// claimants returns the files that have each id, by their name or by what they say.
func (p *Plan) claimants() map[identity][]*file {
	all := make(map[identity][]*file, len(p.files))
	for _, f := range p.files {
		for _, id := range distinct([]string{strings.ToLower(f.id), strings.ToLower(cmp.Or(f.declared, f.id))}) {
			key := identity{f.kind(), id}
			all[key] = append(all[key], f)
		}
	}
	return all
}

// markUnclear finds the records whose status cannot be told, and the milestones that may lack an issue.
func (p *Plan) markUnclear() {
	claimants := p.claimants()
	for _, n := range slices.Concat(p.milestones, p.issues) {
		n.unclear = cmp.Or(n.file.unclear, n.rival(claimants[identity{n.Kind, strings.ToLower(n.ID)}]))
		if n.unclear == nil && n.Kind == Issue && !n.ownStatus().finished() {
			n.unclear = p.lostMilestone(n) // the missing milestone might have blocked it
		}
		if n.unclear != nil {
			p.unclear = append(p.unclear, *n.unclear)
		}
	}
	anywhere := false
	for _, id := range p.milestonesOfStrays() {
		if milestone := p.byID[Milestone][id]; milestone != nil {
			milestone.incomplete = true
		} else if !slices.ContainsFunc(claimants[identity{Milestone, strings.ToLower(id)}], func(f *file) bool { return f.id == id }) {
			anywhere = true
		}
	}
	for _, milestone := range p.milestones {
		milestone.incomplete = milestone.incomplete || anywhere
	}
}

// rival names another file that has the record's id.
func (n *node) rival(claimants []*file) *Finding {
	for _, other := range claimants {
		if other != n.file {
			return new(n.file.duplicateOf(other))
		}
	}
	return nil
}

// milestonesOfStrays returns the milestone of each issue file that is unreadable, unclear or a duplicate.
// "" stands for a milestone that the file does not name.
func (p *Plan) milestonesOfStrays() (ids []string) {
	for _, f := range p.files {
		switch n := p.byID[Issue][f.id]; {
		case f.kind() != Issue:
		case f.record == nil && len(f.milestones) == 0:
			ids = append(ids, "")
		case f.record == nil:
			ids = append(ids, f.milestones...)
		case n.file != f || n.unclear != nil:
			ids = append(ids, f.record.Milestone)
		}
	}
	return ids
}
