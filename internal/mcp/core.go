package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/brief"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/verified"
)

// Set names the tools that are offered.
type Set string

// The sets. Core is few enough, and its results short enough, to leave an agent's context to its work.
const (
	All  Set = "all"
	Core Set = "core"
)

// ParseSet takes "" for All.
func ParseSet(name string) (Set, error) {
	switch set := Set(strings.ToLower(name)); set {
	case "", All:
		return All, nil
	case Core:
		return Core, nil
	default:
		return "", fault.New(fault.InvalidInput, "%.80q is not a set of tools", name).Suggest("Use core or all.")
	}
}

const (
	getID = "executions.get"
	logID = "executions.log"
	// runID stands for every declared command, so that their number does not matter.
	runID = "run"
)

var coreIDs = []string{
	brief.ID, "plan.show", "task.start", "task.checkpoint", "task.scope", "task.handover", "task.finish",
	"decision.record", "question.open", verifyID, verified.RunID, getID, logID, "executions.why",
}

const coreInstructions = `Majordomus records what ran in this repository, and says whether its content is proven.
- Call brief first: it has your task or the next issue, what is known, and what is unverified.
- For a piece of work: task_start, edit, verify, task_finish. A refusal says what is missing.
- Work is done only when verify says verified: true. After a failure, executions_why explains it.
- If a result has a notice, do as it says. A field that is absent is unknown.`

type runInput struct {
	Command string         `json:"command" jsonschema:"Its name. brief lists them."`
	Params  map[string]any `json:"params,omitempty" jsonschema:"Its parameters, if it has any."`
}

// coreOf returns the core tools among those that are offered.
func coreOf(offered []capability.Descriptor) (core []capability.Descriptor) {
	verifiesHere := slices.ContainsFunc(offered, func(d capability.Descriptor) bool { return d.ID == verifyID })
	for _, d := range offered {
		if slices.Contains(coreIDs, d.ID) && (d.ID != verified.RunID || !verifiesHere) {
			core = append(core, d)
		}
	}
	run := capability.Descriptor{
		ID: runID, Title: "Run a declared command", Kind: capability.Process, Effect: execution.RepositoryMutation, Role: auth.Admin,
		Description: "Runs a command of majordomus.yaml, and records it. Only the state succeeded is a pass.", InputSchema: capability.SchemaOf[runInput](),
	}
	for _, d := range offered {
		if isCommand(d.ID) && !d.Role.Covers(run.Role) {
			run.Role = d.Role
		}
	}
	return append(core, run)
}

// describeBriefly describes a core tool. It leaves out the output's schema, and the parameter checkout, which the backend fills in.
func describeBriefly(d capability.Descriptor) protocol.Tool {
	tool := describe(d)
	tool.Description, tool.RawOutputSchema = d.Description, nil
	tool.RawInputSchema = editProperties(d.InputSchema, func(all json.RawMessage) json.RawMessage {
		kept := json.RawMessage("{}")
		gjson.ParseBytes(all).ForEach(func(name, property gjson.Result) bool {
			if name.Str != "checkout" {
				kept = withRawField(kept, name.Str, property.Raw)
			}
			return true
		})
		return kept
	})
	return tool
}

// runCommand is the tool run.
func (s *Server) runCommand(ctx context.Context, _ capability.Descriptor, request protocol.CallToolRequest, args arguments) (*protocol.CallToolResult, error) {
	name, params := gjson.ParseBytes(args["command"]).Str, arguments{}
	if raw := args["params"]; raw != nil && json.Unmarshal(raw, &params) != nil {
		return nil, fault.New(fault.InvalidInput, "params is not an object").Suggest(`Write it like {"package": "./api"}.`)
	}
	for other := range maps.Keys(args) {
		// If a parameter outside params were ignored, the command would quietly run with its default.
		if other != "command" && other != "params" {
			return nil, fault.New(fault.InvalidInput, "run has no argument %.80q", other).Suggest("Put a command's parameters into params.")
		}
	}
	d, err := s.command(ctx, name)
	if err != nil {
		return nil, err
	}
	params.loosen(gjson.ParseBytes(d.InputSchema))
	return s.run(ctx, d, request, params)
}

func (s *Server) command(ctx context.Context, name string) (capability.Descriptor, error) {
	offered, _ := s.backend.Capabilities(ctx) // the start says why the server does not answer
	var names []string
	for _, d := range offered {
		if declared, ok := strings.CutPrefix(d.ID, command.Module+"."); ok && declared == name {
			return d, nil
		} else if ok {
			names = append(names, declared)
		}
	}
	return capability.Descriptor{}, fault.New(fault.NotFound, "there is no command %.80q", name).Suggest("majordomus.yaml declares: %s.", strings.Join(names, ", "))
}

// What the core set keeps of a result, as gjson paths. A field that is absent stays so.
const (
	shortAnswer = `{verified,content,still_running,"passed":commands.#(verified==true)#.name,` +
		`"not_passed":commands.#(verified==false)#.{name,state,reason,suggestion,execution_id},"warnings":diagnostics.#(severity!="info")#.summary,log_tails}`
	shortIssue = `{id,title,status,hold,blocked_by,uncovered,objective,why,outcome,current_state,desired_state,scope,non_scope,acceptance_criteria,validation,risk,path}`
	shortRun   = `{id,state,error,tests,log_bytes,"changed_count":repository.changed_count,not_counted,` +
		`"warnings":diagnostics.#(severity!="info")#.{summary,suggestion},`
)

// shorten returns what the set keeps of a look-up's answer.
func (s *Server) shorten(id string, answer json.RawMessage) json.RawMessage {
	path := map[string]string{verifyID: shortAnswer, "plan.show": shortIssue}[id]
	if s.set != Core || path == "" {
		return answer
	}
	return json.RawMessage(gjson.GetBytes(answer, path).Raw)
}

func (s *Server) shortenRun(record json.RawMessage) json.RawMessage {
	if s.set != Core {
		return record
	}
	output := "output}"
	if x := gjson.ParseBytes(record); x.Get("capability").Str == verified.RunID && x.Get("output").Exists() {
		output = `"output":output.` + shortAnswer + "}"
	}
	return json.RawMessage(gjson.GetBytes(record, shortRun+output).Raw)
}
