package advisor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/advisor/adapter"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
)

// ConsultInput is the input of advisor.consult.
type ConsultInput struct {
	Question    string   `json:"question" jsonschema:"What to ask. Say all that the advisors need to know."`
	Advisors    []string `json:"advisors,omitempty" jsonschema:"Whom to ask. The default is all that are declared."`
	Hypothesis  string   `json:"hypothesis,omitempty" jsonschema:"What you believe now, for them to argue against."`
	Facts       []string `json:"facts,omitempty" jsonschema:"What you have observed."`
	Assumptions []string `json:"assumptions,omitempty" jsonschema:"What you take for granted and have not checked."`
}

// Constrain implements capability.Constrainer.
func (ConsultInput) Constrain(properties map[string]*jsonschema.Schema) {
	capability.Prose(properties["question"])
}

// ConsultOutput is the output of advisor.consult, however it ended.
type ConsultOutput struct {
	Consultations []adapter.Consultation `json:"consultations"`
} // @name ConsultOutput

// Answered reports whether any advisor gave an answer.
func (o ConsultOutput) Answered() bool {
	return slices.ContainsFunc(o.Consultations, func(c adapter.Consultation) bool { return c.Status == adapter.Completed })
}

func (a *Advisors) consult(ctx context.Context, call capability.Call, in ConsultInput) (*ConsultOutput, error) {
	file, err := a.Config.Current()
	if err != nil {
		return nil, err
	}
	chosen, err := choose(file.Advisors, in.Advisors)
	if err != nil {
		return nil, err
	}
	mask := func(text string) string { return secret.MaskKeys(call.Masker().String(text)) }
	prompt := in.prompt(mask)

	output := &ConsultOutput{make([]adapter.Consultation, len(chosen))}
	var asking sync.WaitGroup
	for i, declared := range chosen {
		request := a.request(file, declared)
		request.Prompt, request.Mask = prompt, mask
		end := call.Step(declared.Name)
		asking.Go(func() {
			consultation := a.ask(ctx, call.Execution().ID, declared, request)
			consultation.Advisor = declared.Name
			output.Consultations[i] = consultation
			end(stepState(consultation.Status))
		})
	}
	asking.Wait()

	switch {
	case ctx.Err() != nil:
		return output, context.Cause(ctx)
	case output.Answered():
		return output, nil
	}
	var statuses []string
	for _, c := range output.Consultations {
		statuses = append(statuses, c.Advisor+": "+string(c.Status))
	}
	return output, fault.New(fault.Unavailable, "no advisor answered (%s)", strings.Join(statuses, ", ")).
		Suggest("Each consultation in the execution's output has its diagnostic.")
}

func choose(declared []config.Advisor, names []string) ([]config.Advisor, error) {
	if len(declared) == 0 {
		return nil, fault.New(fault.Refused, "no advisor is declared").
			Suggest("Add one to %s, as in `advisors: {codex: {adapter: codex-exec}}`.", config.FileName)
	}
	var known []string
	for _, advisor := range declared {
		known = append(known, advisor.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fault.New(fault.InvalidInput, "%.80q is not a declared advisor", name).Suggest("The advisors are: %s.", strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(declared), func(advisor config.Advisor) bool {
		return len(names) > 0 && !slices.Contains(names, advisor.Name)
	}), nil
}

// ask makes one call, within the advisor's allowance for the day.
func (a *Advisors) ask(ctx context.Context, executionID string, declared config.Advisor, request adapter.Request) adapter.Consultation {
	if _, installed := adapter.Installed(request); !installed {
		return adapter.Ask(ctx, request) // says so, and costs nothing
	}
	var id int64
	ledgering := context.WithoutCancel(ctx)
	err := a.Store.Write(ledgering, func(tx *store.Tx) error {
		calls, err := tx.AdvisorCallsSince(declared.Name, a.today())
		if err == nil && calls < int64(declared.MaxCallsPerDay) {
			id, err = tx.OpenAdvisorCall(declared.Name, executionID, a.Now())
		}
		return err
	})
	if err != nil {
		return adapter.Consultation{Status: adapter.Error, Diagnostic: fmt.Sprintf("not called, as the call could not be counted: %.200s", err)}
	}
	if id == 0 {
		return adapter.Consultation{Status: adapter.RateLimited, Diagnostic: fmt.Sprintf(
			"not called: its max_calls_per_day of %d is used up until midnight UTC", declared.MaxCallsPerDay)}
	}
	consultation := adapter.Ask(ctx, request)
	consultation.Advisor = declared.Name
	encoded, _ := json.Marshal(consultation) // it holds only text and numbers
	// This row serves only advisor.list and salvage, so an error can be ignored: the execution's output has the answer too.
	_ = a.Store.Write(ledgering, func(tx *store.Tx) error {
		return tx.CloseAdvisorCall(id, string(consultation.Status), consultation.Diagnostic, encoded)
	})
	return consultation
}

// salvage is the output of a consultation that the server died in: the answers that had arrived.
func salvage(view store.View, executionID string) (json.RawMessage, error) {
	replies, err := view.AdvisorReplies(executionID)
	if err != nil || len(replies) == 0 {
		return nil, err
	}
	var output ConsultOutput
	for _, reply := range replies {
		var consultation adapter.Consultation
		if json.Unmarshal(reply.Consultation, &consultation) != nil {
			consultation = adapter.Consultation{Advisor: reply.Advisor, Status: adapter.Error, Diagnostic: "the server died before an answer was stored"}
		}
		output.Consultations = append(output.Consultations, consultation)
	}
	return json.Marshal(output)
}

func stepState(status adapter.Status) execution.State {
	switch status {
	case adapter.Completed:
		return execution.Succeeded
	case adapter.Cancelled:
		return execution.Cancelled
	default:
		return execution.Failed
	}
}
