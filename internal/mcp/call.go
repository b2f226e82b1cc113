package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/plainjson"
	"github.com/majordomus/majordomus/internal/text/when"
)

const progressInterval = 2 * time.Second

// arguments keeps each value as it was written, so that no large integer is rounded.
type arguments map[string]json.RawMessage

func (a arguments) set(name string, value any) arguments {
	a[name], _ = json.Marshal(value) // only strings, numbers and booleans come here
	return a
}

func (a arguments) json() json.RawMessage {
	encoded, _ := plainjson.Marshal(a) // every value is JSON
	return encoded
}

func (s *Server) handler(d capability.Descriptor) server.ToolHandlerFunc {
	return func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
		args := arguments{}
		if raw := request.Params.RawArguments; len(raw) > 0 && string(raw) != "null" && json.Unmarshal(raw, &args) != nil {
			return refusal(fault.New(fault.InvalidInput, "the arguments are not an object").Suggest("See the tool's inputSchema.")), nil
		}
		args.loosen(gjson.ParseBytes(d.InputSchema))
		caller := auth.CallerFrom(ctx)
		caller.Actor.Kind, caller.Actor.Agent = execution.ViaMCP, cmp.Or(caller.Actor.Agent, clientName(ctx))
		ctx = auth.WithCaller(ctx, caller)

		call := s.run
		if d.ID == runID {
			call = s.runCommand
		} else if d.Kind == capability.Direct {
			call = s.lookUp
		}
		result, err := call(ctx, d, request, args)
		if err != nil {
			return refusal(err), nil
		}
		return result, nil
	}
}

func clientName(ctx context.Context) (name string) {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		name = info.ClientInfo.Name
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		name = session.GetClientInfo().Name
	}
	printable := strings.Join(strings.FieldsFunc(name, unicode.IsControl), " ")
	return fmt.Sprintf("%.50s", printable)
}

// lookUp calls a direct capability. If a page is too large, it asks for a smaller
// one: with a page that was cut, the cursor would skip the items that were dropped.
func (s *Server) lookUp(ctx context.Context, d capability.Descriptor, _ protocol.CallToolRequest, args arguments) (*protocol.CallToolResult, error) {
	if wait, ok := when.Span(gjson.ParseBytes(args["wait"]).Str); ok && wait > s.Patience {
		args.set("wait", s.Patience.String())
	}
	if s.set == Core && d.ID == logID && args["limit"] == nil {
		args.set("limit", tailBytes)
	}
	paging := gjson.GetBytes(d.InputSchema, "properties.limit")
	limit := cmp.Or(gjson.ParseBytes(args["limit"]).Int(), paging.Get("default").Int())
	for {
		answer, err := s.backend.Invoke(ctx, d.ID, args.json())
		if err != nil {
			return nil, err
		}
		if s.set == Core && d.ID == getID {
			return s.conclude(ctx, answer), nil
		}
		answer = s.shorten(d.ID, answer)
		limit /= 2
		canShrink := paging.Exists() && limit >= max(1, paging.Get("minimum").Int())
		if !canShrink || fits(answer) {
			return result(answer), nil
		}
		args.set("limit", limit)
	}
}

// run starts an execution at most once, and waits for it. Only a cancel notice
// cancels it: when the connection is lost, it goes on.
func (s *Server) run(ctx context.Context, d capability.Descriptor, request protocol.CallToolRequest, args arguments) (*protocol.CallToolResult, error) {
	var key string
	if raw, given := args[keyParameter]; given && json.Unmarshal(raw, &key) != nil {
		return nil, fault.New(fault.InvalidInput, "%s must be of type string", keyParameter).Suggest("Give any text, or leave it out.")
	}
	delete(args, keyParameter)
	from, requestID := sessionFrom(ctx), request.Header.Get(requestIDHeader)
	if from != nil {
		key = cmp.Or(key, from.keyFor(requestID))
	}

	detached := context.WithoutCancel(ctx)
	record, err := s.backend.Start(detached, execution.Request{Capability: d.ID, Input: args.json()}, key)
	if err != nil {
		return nil, err
	}
	id := gjson.GetBytes(record, "id").Str
	if from != nil {
		from.onCancel(requestID, func() {
			// A notice has no answer, so there is nobody to tell of a failure.
			_, _ = s.backend.Invoke(detached, "executions.cancel", arguments{}.set("id", id).json())
		})
	}

	if record, err = s.await(ctx, request, record); err != nil {
		// The session keeps this call, as a cancel notice may still come after the client has hung up.
		return nil, fault.From(err).Suggest("The execution %s was started, and may go on. Call executions_get with that id.", id)
	}
	if from != nil {
		from.forget(requestID)
	}
	return s.conclude(ctx, record), nil
}

// await returns the execution once it has ended, or as it stands when patience runs out.
func (s *Server) await(ctx context.Context, request protocol.CallToolRequest, record json.RawMessage) (_ json.RawMessage, err error) {
	deadline := time.Now().Add(s.Patience)
	for round := 1; !stateOf(record).Final() && time.Until(deadline) > 0; round++ {
		if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
			// Progress is a courtesy: a client that is not listening still gets its answer.
			_ = s.library.SendNotificationToClient(ctx, "notifications/progress", map[string]any{
				"progressToken": meta.ProgressToken, "progress": round, "message": progressMessage(record),
			})
		}
		wait := max(0, min(progressInterval, time.Until(deadline)))
		input := arguments{}.set("id", gjson.GetBytes(record, "id").Str).set("wait", wait.String())
		record, err = s.backend.Invoke(ctx, getID, input.json())
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return record, nil
}

func stateOf(record json.RawMessage) execution.State {
	return execution.State(gjson.GetBytes(record, "state").Str)
}

func progressMessage(record json.RawMessage) string {
	x := gjson.ParseBytes(record)
	message := x.Get("id").Str + " is " + x.Get("state").Str
	if step := x.Get(`steps.#(state=="running").name`); step.Exists() {
		message += ": " + step.Str
	}
	return message
}

// conclude returns the execution with as much of its log's end as fits.
func (s *Server) conclude(ctx context.Context, record json.RawMessage) *protocol.CallToolResult {
	state := stateOf(record)
	var notices []string
	if !state.Final() {
		notices = append(notices, fmt.Sprintf("It is still %s. Do not start it again: call executions_get with its id and wait=50s.", state))
	}
	concluded := result(s.withLogTail(ctx, record), notices...)
	if state == execution.Failed || state == execution.Cancelled {
		var whole execution.Execution
		_ = json.Unmarshal(record, &whole) // it is the API's own
		concluded.IsError = true
		concluded.Content = append(refusal(whole.Failure()).Content, concluded.Content...)
	}
	return concluded
}

func (s *Server) withLogTail(ctx context.Context, record json.RawMessage) json.RawMessage {
	x, answer := gjson.ParseBytes(record), s.shortenRun(record)
	if x.Get("log_bytes").Int() == 0 {
		return answer
	}
	end, err := logEnd(ctx, s.backend.Invoke, x.Get("id").Str)
	if err != nil {
		return answer // the result matters more, and log_bytes shows that there is a log
	}
	size := tailBytes
	if s.set == Core {
		size = coreTailBytes
	}
	for size > tailBytes/8 && !fits(withField(answer, "log_tail", lastBytes(end, size))) {
		size /= 2
	}
	return withField(answer, "log_tail", lastBytes(end, size))
}
