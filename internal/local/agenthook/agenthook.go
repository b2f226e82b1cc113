// Package agenthook answers a coding agent's hooks: it briefs a session, and turns it back once from unverified changes.
// It runs no check. Claude Code, Codex and Gemini CLI agree on the part of the protocol that it uses.
package agenthook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/feature/brief"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/local/verify"
)

// serverPatience is how long a server that does not answer may hold an agent up.
const serverPatience = 5 * time.Second

// Event is what a client tells a hook.
type Event struct {
	Session string `json:"session_id"`
	Dir     string `json:"cwd"`
	// TurnedBack says that a hook has just kept the agent from stopping.
	TurnedBack bool `json:"stop_hook_active"`
}

// Reply is what a hook tells a client.
type Reply struct {
	Decision string    `json:"decision,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Briefing *Briefing `json:"hookSpecificOutput,omitempty"`
}

// Briefing is text for the model.
type Briefing struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}

// Hook is one call of a hook. Its methods return nil when there is nothing to say.
type Hook struct {
	Event
	Client string
	Here   git.Location
	Record verify.Record
}

// Start notes the content that a new session finds, and returns the brief.
func (h Hook) Start(ctx context.Context) (*Reply, error) {
	content, err := checkout.At(h.Here).Describe(ctx, "")
	if err != nil {
		return nil, err
	}
	defer content.Close()
	h.forgetOldSessions()
	// A session that is resumed, or whose history was shortened, goes on, and its changes are still its own.
	last, _ := h.recall()
	_ = h.remember(memory{Content: cmp.Or(last.Content, content.Listing.Content)}) // without it, the session is never turned back
	var text string
	err = h.ask(ctx, func(ctx context.Context, server *client.Client) (err error) {
		if h.Record.IsOwn() {
			text, err = briefAlone(ctx, server, content)
		} else {
			text, err = h.brief(ctx, server)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Reply{Briefing: &Briefing{Event: "SessionStart", Text: "The Majordomus brief of this checkout:\n" + text}}, nil
}

func (h Hook) brief(ctx context.Context, server *client.Client) (string, error) {
	described, err := server.Capability(ctx, brief.ID)
	if err != nil {
		return "", err
	}
	output, err := checkout.At(h.Here).Invoke(ctx, server, described.Value, json.RawMessage("{}"))
	return string(output), err
}

// briefAlone has what the repository's own record can tell.
func briefAlone(ctx context.Context, own *client.Client, content *checkout.Content) (string, error) {
	const noServer = "No server is running. `verify` works without one; the other tools need `majordomus serve`."
	answer, err := judge(ctx, own, content)
	if err != nil {
		return "", err
	}
	if lacking := unverified(answer); lacking != "" {
		return "Without proof: " + lacking + ". " + noServer, nil
	}
	return noServer, nil
}

// judge asks how the content stands under the gate that a task must pass to be completed.
func judge(ctx context.Context, server *client.Client, content *checkout.Content) (*evidence.Answer, error) {
	if content.File == nil {
		return nil, content.FileErr
	}
	return content.Verified(ctx, server, verified.Question{Gate: content.File.Tasks.Gate, AddedToo: true})
}

// Stop turns the agent back if the content has changed since it last started or stopped, and lacks proof.
func (h Hook) Stop(ctx context.Context) (*Reply, error) {
	content, err := checkout.At(h.Here).Describe(ctx, "")
	if err != nil {
		return nil, err
	}
	defer content.Close()
	last, known := h.recall()
	now := memory{Content: content.Listing.Content}
	if !known || h.TurnedBack || last.TurnedBack || last.Content == now.Content {
		return nil, h.remember(now)
	}
	var answer *evidence.Answer
	err = h.ask(ctx, func(ctx context.Context, server *client.Client) (err error) {
		answer, err = judge(ctx, server, content)
		return err
	})
	if err != nil {
		return nil, err
	}
	lacking := unverified(answer)
	now.TurnedBack = lacking != ""
	// The agent is turned back only once that is remembered, or it could be turned back for ever.
	if err := h.remember(now); err != nil || !now.TurnedBack {
		return nil, err
	}
	return &Reply{Decision: "block", Reason: reason(lacking, content.File.Tasks.Gate)}, nil
}

func (h Hook) ask(ctx context.Context, do func(context.Context, *client.Client) error) error {
	return h.Record.Use(ctx, func(server *client.Client) error {
		ctx, cancel := context.WithTimeout(ctx, serverPatience)
		defer cancel()
		return do(ctx, server)
	})
}

// unverified names the first few checks that lack proof, or is empty.
func unverified(answer *evidence.Answer) string {
	const most = 10
	var names []string
	for _, check := range answer.Commands {
		if !check.Verified {
			names = append(names, check.Name)
		}
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func reason(lacking, gate string) string {
	how := "Call the majordomus tool `verify`, or run `majordomus verify`"
	if gate != "" {
		how = fmt.Sprintf("Call the majordomus tool `verify` with the gate %q, or run `majordomus verify --gate %s`", gate, gate)
	}
	return fmt.Sprintf("This checkout has changed, and is not verified. Without proof: %s. %s, and mend what fails. "+
		"If you should not or cannot, stop, and say that the work is unverified.", lacking, how)
}
