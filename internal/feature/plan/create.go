package plan

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/unicode/norm"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/feature/record"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

// CreateInput is the input of plan.create.
type CreateInput struct {
	Kind Kind `json:"kind,omitempty" jsonschema:"What to create. The default is an issue."`
	Definition
	ID string `json:"id,omitempty" jsonschema:"Its id. The default is the next number, as in I0007 or M002."`
}

const (
	idPattern    = `^[A-Za-z0-9][A-Za-z0-9._-]{0,79}$`
	tokenPattern = `^[^\s,]+$`
	defaultToken = "validation"
)

// Constrain implements capability.Constrainer.
func (CreateInput) Constrain(properties map[string]*jsonschema.Schema) {
	properties["kind"].Enum = capability.Enum(Issue, Milestone)
	properties["id"].Pattern = idPattern
	constrainDefinition(properties)
}

func constrainDefinition(properties map[string]*jsonschema.Schema) {
	properties["priority"].Enum = capability.Enum(priorities...)
	properties["evidence_required"].Items.Pattern = tokenPattern
	capability.NotBlank(properties["title"])
	for _, name := range []string{"acceptance_criteria", "validation"} {
		properties[name].MinItems = new(1)
		capability.NotBlank(properties[name].Items)
	}
}

func (s *Service) create(ctx context.Context, call capability.Call, p *Plan, in CreateInput) (*Written, error) {
	r := &Record{ID: in.ID, Kind: cmp.Or(in.Kind, Issue), Definition: in.Definition, CreatedAt: s.now()}
	if err := cmp.Or(r.checkKeys(), p.fitIn(r)); err != nil {
		return nil, err
	}
	r.fillDefaults()
	folder := map[Kind]string{Issue: issuesDir, Milestone: milestoneDir}[r.Kind]
	content := planfile.File(append(r.keys(), texts(evidenceKey, &[]string{}))...)
	files := []record.File{{Path: path.Join(Dir, folder, r.ID+extension), Content: content}}
	projectPath := path.Join(Dir, projectName)
	if !slices.ContainsFunc(p.files, func(f *file) bool { return f.path == projectPath }) {
		served := cmp.Or(call.Execution().Repository, &execution.Repository{})
		name := cmp.Or(served.Name, filepath.Base(s.Writer.Root))
		project := Project{version: new(schemaVersion), Name: name, Repository: name, DefaultBranch: cmp.Or(served.Branch, "main")}
		files = append(files, record.File{Path: projectPath, Content: planfile.File(project.keys()...)})
	}
	written, err := s.put(ctx, call, "Plan "+r.ID+": "+r.Title, r, files...)
	if err == nil {
		call.Record(entry(call, ledgerline.PlanCreated, map[string]string{string(r.Kind): r.ID, "title": r.Title}))
	}
	return written, err
}

// checkKeys refuses a value that belongs to the other kind of record, such as an issue's `order`. It would not be written.
func (r *Record) checkKeys() error {
	own, kind := r.keys(), r.Kind
	r.Kind = map[Kind]Kind{Issue: Milestone, Milestone: Issue}[kind]
	others := r.keys()
	r.Kind = kind
	for _, key := range others {
		if !slices.Contains(own, key) && len(planfile.Format(key)) > 0 {
			return fault.New(fault.InvalidInput, "no %s has the key %s", kind, key.Name).Suggest("Leave it out.")
		}
	}
	return nil
}

// fitIn gives a new record its id, milestone, dependencies and order.
func (p *Plan) fitIn(r *Record) error {
	r.ID = cmp.Or(r.ID, p.nextID(r.Kind))
	for _, f := range p.files {
		if strings.EqualFold(f.id, r.ID) && f.intent == nil && f.project == nil {
			return fault.New(fault.Refused, "%s exists already", f.path).Suggest("Choose another id, or give none.")
		}
	}
	for i, id := range r.DependsOn {
		dependency, err := p.findOf(r.Kind, id)
		if err != nil {
			return err
		}
		r.DependsOn[i] = dependency.ID
	}
	if r.Kind == Milestone {
		last := 0
		for _, other := range p.milestones {
			if other.Order != nil {
				last = max(last, *other.Order)
			}
		}
		r.Order = cmp.Or(r.Order, new(last+10))
		return nil
	}
	if r.Milestone == "" && p.active == nil {
		return fault.New(fault.InvalidInput, "an issue needs a milestone, and the plan has no unfinished one").Suggest("Name one, or create one with `majordomus plan new milestone`.")
	} else if r.Milestone == "" {
		r.Milestone = p.active.ID
	}
	milestone, err := p.findOf(Milestone, r.Milestone)
	if err == nil {
		r.Milestone = milestone.ID
	}
	return err
}

// nextID returns the id after the highest in use. An id that appears only in depends_on counts too, since another branch may have its file.
func (p *Plan) nextID(kind Kind) string {
	prefix, digits, highest := "I", 4, uint64(0)
	if kind == Milestone {
		prefix, digits = "M", 3
	}
	count := func(ids ...string) {
		for _, id := range ids {
			if rest, ok := strings.CutPrefix(strings.ToUpper(id), prefix); ok {
				if number, err := strconv.ParseUint(rest, 10, 63); err == nil {
					highest = max(highest, number)
				}
			}
		}
	}
	for _, f := range p.files {
		count(f.id)
		if f.record != nil {
			count(f.record.DependsOn...)
		}
	}
	return fmt.Sprintf("%s%0*d", prefix, digits, highest+1)
}

func (r *Record) fillDefaults() {
	r.Title = strings.TrimSpace(r.Title)
	r.Slug = cmp.Or(r.Slug, slug(r.Title), slug(r.ID))
	r.Priority = cmp.Or(r.Priority, "p2")
	r.UpdatedAt = r.CreatedAt
	r.DependsOn = append([]string{}, distinct(r.DependsOn)...)
	r.EvidenceRequired = distinct(r.EvidenceRequired)
	if r.EvidenceRequired == nil {
		r.EvidenceRequired = []string{defaultToken}
	}
	if r.Kind == Milestone {
		r.Problem, r.Outcome = cmp.Or(r.Problem, r.Title), cmp.Or(r.Outcome, r.Title)
		return
	}
	r.Objective, r.Profile = cmp.Or(r.Objective, r.Title), cmp.Or(r.Profile, task.Implementation)
	if len(r.Scope) == 0 {
		r.Scope = []string{"."}
	}
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slug is the first words of a text, in ASCII.
func slug(text string) string {
	const most = 60
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	plain = strings.Trim(notInSlug.ReplaceAllString(plain, "-"), "-")
	if len(plain) <= most {
		return plain
	} else if cut := strings.LastIndex(plain[:most+1], "-"); cut > 0 {
		return plain[:cut]
	}
	return plain[:most]
}
