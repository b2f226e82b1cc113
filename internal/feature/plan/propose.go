package plan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/unicode/norm"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/feature/record"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

// ProposeInput is the input of intent.propose.
type ProposeInput struct {
	Statement string `json:"statement" jsonschema:"What should be true, in a sentence or two."`
	Title     string `json:"title,omitempty" jsonschema:"A short name. The default is the statement's start."`
	ID        string `json:"id,omitempty" jsonschema:"Its id. The default is made from the statement."`
}

// Constrain implements capability.Constrainer.
func (ProposeInput) Constrain(properties map[string]*jsonschema.Schema) {
	capability.NotBlank(properties["statement"])
	properties["id"].Pattern = `^[a-z][a-z0-9-]{0,79}$`
}

// Proposed is the output of intent.propose.
type Proposed struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Location
} // @name IntentProposed

func (s *Service) propose(ctx context.Context, call capability.Call, p *Plan, in ProposeInput) (*Proposed, error) {
	statement, now := strings.TrimSpace(in.Statement), s.now()
	intent := Intent{
		ID: cmp.Or(in.ID, p.intentID(statement)), Title: cmp.Or(strings.TrimSpace(in.Title), headline(statement)), Statement: statement,
		Invariants: []string{}, Milestones: []string{}, Satisfaction: []string{}, CreatedAt: now, UpdatedAt: now,
	}
	proposed := record.File{Path: path.Join(Dir, intentsDir, intent.ID+extension), Content: planfile.File(intent.keys()...)}
	if err := s.write(ctx, call, "Propose the intent "+intent.ID, readIntent, proposed); err != nil {
		return nil, err
	}
	call.Record(entry(call, ledgerline.IntentProposed, map[string]string{"intent": intent.ID, "title": intent.Title}))
	return &Proposed{intent.ID, intent.Title, s.location(proposed.Path)}, nil
}

// intentID makes an id from a statement's first words. It adds a digest where another statement could get the same id.
// A statement that the plan has already keeps its id, so proposing it again is refused.
func (p *Plan) intentID(statement string) string {
	taken := map[string]bool{}
	for _, f := range p.files {
		if f.intent != nil && f.intent.Statement == statement {
			return f.id
		}
		if path.Base(path.Dir(f.path)) == intentsDir {
			taken[f.id] = true
		}
	}
	start := slug(statement)
	id := start
	if start == "" || start[0] < 'a' {
		id = strings.TrimSuffix("intent-"+start, "-")
	}
	// A partial slug gets the digest even while it is free, since another branch may take it.
	if start == "" || !isWhole(start, statement) || taken[id] {
		id += fmt.Sprintf("-%.4x", sha256.Sum256([]byte(statement)))
	}
	return id
}

// isWhole reports whether a slug has all the letters and digits of its text.
func isWhole(slug, text string) bool {
	count := 0
	for _, r := range norm.NFKD.String(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			count++
		}
	}
	return count == len(strings.ReplaceAll(slug, "-", ""))
}

func headline(statement string) string {
	line, _, _ := strings.Cut(statement, "\n")
	short := fmt.Sprintf("%.80s", line)
	if cut := strings.LastIndex(short, " "); short != line && cut > 0 {
		return short[:cut] + "…"
	}
	return strings.TrimSpace(short)
}
