package plan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/feature/record"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

// Intent is something that should be true of the product.
type Intent struct {
	ID           string   `json:"id"`
	Title        string   `json:"title"`
	Statement    string   `json:"statement"`
	Invariants   []string `json:"invariants"`
	Milestones   []string `json:"milestones"`
	Satisfaction []string `json:"satisfaction"`
	CreatedAt    string   `json:"created_at,omitempty"`
	UpdatedAt    string   `json:"updated_at,omitempty"`
	// The file, from the checkout's root.
	Path string `json:"path"`
} // @name Intent

const satisfactionKey = "satisfaction"

func (i *Intent) keys() []planfile.Key {
	return []planfile.Key{
		word("id", &i.ID), text("title", &i.Title), text("statement", &i.Statement), texts("invariants", &i.Invariants), words("milestones", &i.Milestones),
		texts(satisfactionKey, &i.Satisfaction), word("created_at", &i.CreatedAt), word("updated_at", &i.UpdatedAt),
	}
}

func readIntent(r reading) error {
	intent := &Intent{Path: r.path, Satisfaction: []string{}}
	var fields []planfile.Field
	for _, field := range r.fields {
		if field.Key != satisfactionKey {
			fields = append(fields, field)
			continue
		}
		// Its items may be mappings, which are only shown.
		items, err := field.Items()
		if err != nil {
			return err
		}
		for _, item := range items {
			intent.Satisfaction = append(intent.Satisfaction, item.Raw())
		}
	}
	err := r.bind(fields, intent.keys())
	r.identify(&intent.ID)
	intent.Invariants, intent.Milestones = append([]string{}, intent.Invariants...), append([]string{}, intent.Milestones...)
	r.intent = intent
	return err
}

// Intents is a page of intents, by id.
type Intents struct {
	Items []Intent `json:"items"`
	// Absent on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
	Problems
} // @name IntentList

func (p *Plan) intents(in capability.Page) (*Intents, error) {
	page := &Intents{Items: []Intent{}, Problems: p.problems()}
	for _, f := range p.files {
		if f.intent == nil || path.Base(f.path) <= in.Cursor {
			continue
		}
		if len(page.Items) == in.Size() {
			page.NextCursor = path.Base(page.Items[in.Size()-1].Path)
			break
		}
		page.Items = append(page.Items, *f.intent)
	}
	return page, nil
}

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

func (s *Service) propose(ctx context.Context, call capability.Call, _ *Plan, in ProposeInput) (*Proposed, error) {
	statement, now := strings.TrimSpace(in.Statement), s.now()
	intent := Intent{
		ID: cmp.Or(in.ID, slug(statement)), Title: cmp.Or(strings.TrimSpace(in.Title), headline(statement)), Statement: statement,
		Invariants: []string{}, Milestones: []string{}, Satisfaction: []string{}, CreatedAt: now, UpdatedAt: now,
	}
	if intent.ID == "" {
		intent.ID = fmt.Sprintf("%.4x", sha256.Sum256([]byte(statement)))
	}
	if in.ID == "" && (intent.ID[0] < 'a' || slug(statement) == "") {
		intent.ID = "intent-" + intent.ID
	}
	proposed := record.File{Path: path.Join(Dir, intentsDir, intent.ID+extension), Content: planfile.File(intent.keys()...)}
	if err := s.write(ctx, call, "Propose the intent "+intent.ID, readIntent, proposed); err != nil {
		return nil, err
	}
	call.Record(entry(call, ledgerline.IntentProposed, map[string]string{"intent": intent.ID, "title": intent.Title}))
	return &Proposed{intent.ID, intent.Title, s.location(proposed.Path)}, nil
}

func headline(statement string) string {
	line, _, _ := strings.Cut(statement, "\n")
	short := fmt.Sprintf("%.80s", line)
	if cut := strings.LastIndex(short, " "); short != line && cut > 0 {
		return short[:cut] + "…"
	}
	return strings.TrimSpace(short)
}
