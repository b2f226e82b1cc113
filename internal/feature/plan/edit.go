package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

// EditInput is the input of plan.edit.
type EditInput struct {
	ID     string     `json:"id" jsonschema:"The id of an issue or a milestone."`
	Digest string     `json:"digest" jsonschema:"The digest that plan.show gave. The edit is refused if the file has changed since."`
	Set    Definition `json:"set" jsonschema:"The keys to change. An empty text removes its key. Those left out stay as they are."`
}

// Constrain implements capability.Constrainer.
func (EditInput) Constrain(properties map[string]*jsonschema.Schema) {
	set := properties["set"]
	set.Required, set.MinProperties = nil, new(1)
	constrainDefinition(set.Properties)
	set.Properties["evidence_required"].MinItems = new(1)
}

// neededKeys cannot be emptied, since other tools that read the plan refuse a file without them.
var neededKeys = []string{"milestone", "slug", "priority", "profile", "objective", "problem", "outcome", "scope", "order"}

func (n *node) digest() string { return fmt.Sprintf("%x", n.file.sum) }

func (s *Service) editRecord(ctx context.Context, call capability.Call, p *Plan, in EditInput) (*Written, error) {
	n, err := p.find(in.ID)
	if err != nil {
		return nil, err
	}
	if in.Digest != n.digest() {
		return nil, fault.New(fault.Refused, "%s has changed since it was read", n.ID).Suggest("Read it again, and make the edit on what it says now.")
	}
	wanted := &Record{ID: n.ID, Kind: n.Kind, Definition: in.Set}
	if err := cmp.Or(wanted.checkKeys(), p.resolveLinks(n, wanted)); err != nil {
		return nil, err
	}
	changed, err := changedKeys(n.Record, wanted, gjson.GetBytes(call.Execution().Input, "set"))
	if err != nil {
		return nil, err
	}
	if len(changed) == 0 {
		return &Written{n.summary(), s.location(n.Path)}, nil
	}
	var names []string
	for _, key := range changed {
		names = append(names, key.Name)
	}
	written, err := s.edit(ctx, call, n, "Edit "+n.ID+": "+strings.Join(names, ", "), func(file *planfile.Editor) {
		for _, key := range changed {
			file.Put(key, evidenceKey)
		}
		file.Set("updated_at", s.now(), evidenceKey)
	})
	if err == nil {
		call.Record(entry(call, ledgerline.PlanEdited, map[string]string{string(n.Kind): n.ID, "keys": strings.Join(names, ",")}))
	}
	return written, err
}

// changedKeys returns the keys that the caller gave, and whose value differs from the record's.
func changedKeys(old, wanted *Record, given gjson.Result) (changed []planfile.Key, _ error) {
	oldKeys := old.keys()
	for i, key := range wanted.keys() {
		lines := planfile.Format(key)
		switch {
		case !given.Get(key.Name).Exists(), slices.Equal(lines, planfile.Format(oldKeys[i])):
		case len(lines) == 0 && slices.Contains(neededKeys, key.Name):
			return nil, fault.New(fault.InvalidInput, "%s cannot be empty", key.Name).Suggest("Give it a value, or leave it out.")
		default:
			changed = append(changed, key)
		}
	}
	return changed, nil
}

// resolveLinks refuses a new milestone or dependency that the plan lacks, or that would close a cycle. It spells their ids as the plan does.
func (p *Plan) resolveLinks(n *node, wanted *Record) error {
	if wanted.Milestone != "" && wanted.Milestone != n.Milestone {
		milestone, err := p.findOf(Milestone, wanted.Milestone)
		if err != nil {
			return err
		}
		wanted.Milestone = milestone.ID
	}
	for i, id := range wanted.DependsOn {
		if slices.Contains(n.DependsOn, id) {
			continue
		}
		dependency, err := p.findOf(n.Kind, id)
		if err != nil {
			return err
		}
		if dependency.leadsTo(n, map[*node]bool{}) {
			return fault.New(fault.Refused, "%s would wait for itself through %s", n.ID, dependency.ID).Suggest("`majordomus plan graph` shows the dependencies.")
		}
		wanted.DependsOn[i] = dependency.ID
	}
	return nil
}

// leadsTo reports whether n is other, or depends on it at any depth.
func (n *node) leadsTo(other *node, seen map[*node]bool) bool {
	if n == other {
		return true
	}
	seen[n] = true
	return slices.ContainsFunc(n.dependencies, func(next *node) bool { return !seen[next] && next.leadsTo(other, seen) })
}
