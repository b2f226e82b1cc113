package plan

import (
	"slices"

	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
)

// Kind says what a record is.
type Kind string // @name PlanKind

// The kinds.
const (
	Issue     Kind = "issue"
	Milestone Kind = "milestone"
)

// Definition is the part of a record that its author writes.
type Definition struct {
	Title              string   `json:"title" jsonschema:"What it is, in a line."`
	Milestone          string   `json:"milestone,omitempty" jsonschema:"An issue's milestone. A new issue's default is the active one."`
	Objective          string   `json:"objective,omitempty" jsonschema:"What an issue is to achieve."`
	Why                string   `json:"why,omitempty" jsonschema:"Why an issue matters."`
	Problem            string   `json:"problem,omitempty" jsonschema:"What a milestone solves."`
	Outcome            string   `json:"outcome,omitempty" jsonschema:"What is true once a milestone is done."`
	AcceptanceCriteria []string `json:"acceptance_criteria" jsonschema:"What must hold when it is done."`
	Validation         []string `json:"validation" jsonschema:"The shell commands that show that. The server never runs them."`
	EvidenceRequired   []string `json:"evidence_required,omitempty" jsonschema:"The tokens that evidence must cover. A new record's default is the one token validation."`
	DependsOn          []string `json:"depends_on,omitempty" jsonschema:"The ids of the issues, or for a milestone the milestones, that must be DONE first."`
	Priority           string   `json:"priority,omitempty" jsonschema:"From p0, the most urgent, to p3. A new record's default is p2."`
	Profile            string   `json:"profile,omitempty" jsonschema:"The profile of a task on an issue. A new issue's default is implementation."`
	Scope              []string `json:"scope,omitempty" jsonschema:"The paths that the work may change."`
	NonScope           []string `json:"non_scope,omitempty" jsonschema:"What the work leaves alone."`
	CurrentState       string   `json:"current_state,omitempty" jsonschema:"How things are."`
	DesiredState       string   `json:"desired_state,omitempty" jsonschema:"How they should be."`
	Risk               string   `json:"risk,omitempty" jsonschema:"What could go wrong with an issue."`
	Risks              []string `json:"risks,omitempty" jsonschema:"What could go wrong with a milestone."`
	Owner              string   `json:"owner,omitempty" jsonschema:"Who looks after an issue."`
	ParallelSafe       *bool    `json:"parallel_safe,omitempty" jsonschema:"Whether an issue may be worked on beside others. Absent is yes."`
	Serves             []string `json:"serves,omitempty" jsonschema:"What an issue serves, each as intent#criterion."`
	Order              *int     `json:"order,omitempty" jsonschema:"A milestone's place among those of its rank. A new one comes last."`
	Slug               string   `json:"slug,omitempty" jsonschema:"A short name. A new record's default is made from its title."`
}

// Record is what the file of an issue or a milestone says.
type Record struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Definition
	Cancelled    *bool    `json:"cancelled,omitempty"`
	SupersededBy string   `json:"superseded_by,omitempty"`
	Completion   string   `json:"completion,omitempty"`
	Version      string   `json:"version,omitempty"`
	Claims       []string `json:"claims,omitempty"`
	CreatedAt    string   `json:"created_at,omitempty"`
	UpdatedAt    string   `json:"updated_at,omitempty"`
	// A stamp whose seal does not hold is left out.
	StartedAt   string     `json:"started_at,omitempty"`
	VerifiedAt  string     `json:"verified_at,omitempty"`
	CompletedAt string     `json:"completed_at,omitempty"`
	Evidence    []Evidence `json:"evidence"`
	// The file, from the checkout's root.
	Path string `json:"path"`
}

// Evidence is one entry of a record's evidence.
type Evidence struct {
	Covers     string `json:"covers"`
	Type       string `json:"type,omitempty"`
	Command    string `json:"command,omitempty"`
	Result     string `json:"result,omitempty"`
	Artifact   string `json:"artifact,omitempty"`
	URL        string `json:"url,omitempty"`
	Commit     string `json:"commit,omitempty"`
	RecordedAt string `json:"recorded_at,omitempty"`
	// Standing and what follows it are not in the file.
	Standing Standing `json:"standing"`
	// The run that proves it.
	Proof *Proof `json:"proof,omitempty"`
	// Why an entry that names an execution is only claimed.
	NotProven string `json:"not_proven,omitempty"`
} // @name PlanEvidence

func text(name string, target *string) planfile.Key { return planfile.Key{Name: name, Target: target} }
func texts(name string, target *[]string) planfile.Key {
	return planfile.Key{Name: name, Target: target}
}
func word(name string, target *string) planfile.Key {
	return planfile.Key{Name: name, Target: (*planfile.Word)(target)}
}
func words(name string, target *[]string) planfile.Key {
	return planfile.Key{Name: name, Target: (*planfile.Words)(target)}
}

// keys lists the keys of the record's kind, in the order in which a new file has them. It leaves out the stamps and the evidence.
func (r *Record) keys() []planfile.Key {
	name := []planfile.Key{text("title", &r.Title), word("slug", &r.Slug), word("priority", &r.Priority), {Name: "cancelled", Target: &r.Cancelled}}
	terms := []planfile.Key{
		text("current_state", &r.CurrentState), text("desired_state", &r.DesiredState),
		words("scope", &r.Scope), texts("non_scope", &r.NonScope), words("depends_on", &r.DependsOn),
		texts("acceptance_criteria", &r.AcceptanceCriteria), texts("validation", &r.Validation), words("evidence_required", &r.EvidenceRequired),
	}
	times := []planfile.Key{word("created_at", &r.CreatedAt), word("updated_at", &r.UpdatedAt)}
	if r.Kind == Milestone {
		return slices.Concat([]planfile.Key{word("id", &r.ID)}, name, []planfile.Key{
			{Name: "order", Target: &r.Order}, word("superseded_by", &r.SupersededBy), word("version", &r.Version), text("problem", &r.Problem), text("outcome", &r.Outcome),
		}, terms, []planfile.Key{texts("risks", &r.Risks), texts("claims", &r.Claims)}, times)
	}
	return slices.Concat([]planfile.Key{word("id", &r.ID), word("milestone", &r.Milestone)}, name, []planfile.Key{
		word("profile", &r.Profile), {Name: "parallel_safe", Target: &r.ParallelSafe}, text("owner", &r.Owner), text("objective", &r.Objective), text("why", &r.Why),
	}, terms, []planfile.Key{words("serves", &r.Serves), text("risk", &r.Risk), text("completion", &r.Completion)}, times)
}

const evidenceKey = "evidence"

func (e *Evidence) keys() []planfile.Key {
	return []planfile.Key{
		word("covers", &e.Covers), word("type", &e.Type), text("command", &e.Command), text("result", &e.Result),
		text("artifact", &e.Artifact), text("url", &e.URL), word("commit", &e.Commit), word("recorded_at", &e.RecordedAt),
	}
}

func (r *Record) isCancelled() bool { return r.Cancelled != nil && *r.Cancelled }

// uncovered returns the required tokens that no evidence covers.
func (r *Record) uncovered() (tokens []string) {
	covered := make(map[string]bool, len(r.Evidence))
	for _, entry := range r.Evidence {
		covered[entry.Covers] = true
	}
	for _, token := range r.EvidenceRequired {
		if !covered[token] {
			tokens = append(tokens, token)
			covered[token] = true // a token that is required twice is listed once
		}
	}
	return tokens
}

// Project is project.yaml.
type Project struct {
	Name          string `json:"name"`
	Repository    string `json:"repository"`
	DefaultBranch string `json:"default_branch"`
	version       *int
} // @name PlanProject

const schemaVersion = 1

func (p *Project) keys() []planfile.Key {
	return []planfile.Key{{Name: "schema_version", Target: &p.version}, text("name", &p.Name), text("repository", &p.Repository), word("default_branch", &p.DefaultBranch)}
}
