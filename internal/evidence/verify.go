// Package evidence answers whether commands have passed on exactly one content.
package evidence

import (
	"context"
	"regexp"
	"strings"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
)

// ID is the id of the capability.
const ID = "executions.verified"

// maxCommands bounds the work of one question.
const maxCommands = 100

// Verifier judges evidence.
type Verifier struct {
	Store   *store.Store
	Config  *config.Watcher
	Stamper *git.Stamper
}

// Input is the input of executions.verified.
type Input struct {
	Content string   `json:"content,omitempty" jsonschema:"A content id, as a stamp has it. Give this or rev."`
	Rev     string   `json:"rev,omitempty" jsonschema:"A commit, branch or tag that the server's checkout knows. Not HEAD, which means something else in every checkout."`
	Command []string `json:"command,omitempty" jsonschema:"The commands, each as name or name@variant. The default is verify in the server's majordomus.yaml."`
}

// Answer is the output of executions.verified.
type Answer struct {
	// Every command is verified.
	Verified bool      `json:"verified" jsonschema:"Every command is verified."`
	Content  string    `json:"content"`
	Commands []Command `json:"commands"`
} // @name Verified

// Command is how one command stands.
type Command struct {
	// As it was asked for.
	Name     string `json:"name"`
	Verified bool   `json:"verified"`
	// Some variant has both passed and failed on this content.
	Flaky bool `json:"flaky" jsonschema:"Some variant has both passed and failed on this content."`
	// The evidence that decides. Absent if there is none.
	ExecutionID string `json:"execution_id,omitempty" jsonschema:"The evidence that decides. Absent if there is none."`
	// Why it is not verified.
	Reason string `json:"reason,omitempty" jsonschema:"Why it is not verified."`
	// What to run.
	Suggestion string `json:"suggestion,omitempty"`
	// The latest evidence of each variant that was seen.
	Variants []Variant `json:"variants"`
} // @name VerifiedCommand

// Variant is the latest evidence of one variant of a command.
type Variant struct {
	// Absent for runs without one.
	Variant     string `json:"variant,omitempty"`
	Passed      bool   `json:"passed"`
	Flaky       bool   `json:"flaky"`
	ExecutionID string `json:"execution_id"`
} // @name VerifiedVariant

// Capability returns executions.verified.
func (v *Verifier) Capability() *capability.Capability {
	return capability.NewDirect(capability.Descriptor{
		ID: ID, Title: "Ask whether a content is verified", Effect: execution.Read, Role: auth.Viewer,
		Description: "Says whether commands have passed on exactly this content, whichever commit holds it, and if not, why and what to run. " +
			"Through `majordomus mcp`, the default is your own work tree.",
	}, v.answer)
}

func (v *Verifier) answer(ctx context.Context, in Input) (*Answer, error) {
	content, err := v.contentOf(ctx, in)
	if err != nil {
		return nil, err
	}
	return v.Judge(v.Store.View(ctx), content, in.Command)
}

var namesOwnHead = regexp.MustCompile(`(?i)^\s*(@|([a-z]+_)?head($|[~^@:\s]))`)

func (v *Verifier) contentOf(ctx context.Context, in Input) (string, error) {
	switch content := strings.ToLower(strings.TrimSpace(in.Content)); {
	case (in.Content == "") == (in.Rev == ""):
		return "", fault.New(fault.InvalidInput, "give either content or rev").Suggest("`majordomus verified` works the content out in your checkout.")
	case namesOwnHead.MatchString(in.Rev):
		return "", fault.New(fault.InvalidInput, "%.80q would be the server's HEAD, which need not be yours", in.Rev).
			Suggest("Give the id that `git rev-parse HEAD` prints, or use `majordomus verified --rev HEAD`.")
	case in.Rev != "":
		content, err := v.Stamper.ContentAt(ctx, in.Rev)
		if fault.Is(err, fault.NotFound) {
			return "", fault.New(fault.NotFound, "the server's checkout does not know %.80q", in.Rev).
				Suggest("Sync the server, or use `majordomus verified --rev REV`, which looks in your own checkout.")
		}
		return content, err
	case !execution.IsObjectID(content):
		return "", fault.New(fault.InvalidInput, "content: %.80q is not a full id", in.Content).Suggest("Give repository.content of an execution.")
	default:
		return content, nil
	}
}

// Judge says how checks stand on a content. No checks are those under `verify`.
func (v *Verifier) Judge(view store.View, content string, checks []string) (*Answer, error) {
	// Without the file it is unknown whose runs count.
	file, err := v.Config.Current()
	if err != nil {
		return nil, err
	}
	if len(checks) == 0 {
		checks = file.Verify
	}
	if len(checks) == 0 {
		return nil, fault.New(fault.InvalidInput, "there is no command to check").Suggest("Name one, or list some under `verify` in the server's %s.", config.FileName)
	} else if len(checks) > maxCommands {
		return nil, fault.New(fault.TooLarge, "at most %d commands can be checked at once", maxCommands).Suggest("Ask in parts.")
	}
	answer := &Answer{Verified: true, Content: content}
	for _, check := range checks {
		judged, err := judge(view, file, content, strings.TrimPrefix(check, "command."))
		if err != nil {
			return nil, err
		}
		answer.Verified = answer.Verified && judged.Verified
		answer.Commands = append(answer.Commands, judged)
	}
	return answer, nil
}
