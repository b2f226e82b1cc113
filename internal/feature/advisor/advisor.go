// Package advisor asks the models that majordomus.yaml declares for a second opinion.
package advisor

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/advisor/adapter"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/store"
)

// ConsultID is the id of the capability that asks.
const ConsultID = "advisor.consult"

// Advisors are those of one checkout.
type Advisors struct {
	Root    string
	Config  *config.Watcher
	Environ []string
	Store   *store.Store
	Now     func() time.Time
}

// Capabilities returns those of the module "advisor".
func (a *Advisors) Capabilities() []*capability.Capability {
	consult := capability.New(capability.Descriptor{
		ID: ConsultID, Title: "Consult the advisors", Effect: execution.Read, Role: auth.Operator, Kind: capability.Process,
		Description: "Asks other models, side by side, to argue against a plan or to answer a question. Each answer is held to one schema. It succeeds if one advisor answered.",
	}, a.consult)
	consult.MaskKeys = true
	consult.Salvage = salvage
	return []*capability.Capability{
		consult,
		capability.NewDirect(capability.Descriptor{
			ID: "advisor.list", Title: "List the advisors", Effect: execution.Read, Role: auth.Viewer,
			Description: "Lists the declared advisors: whether each is installed, its calls today, and how its last call went.",
		}, a.list),
	}
}

// List is the declared advisors, in the order of majordomus.yaml.
type List struct {
	Items []Advisor `json:"items"`
} // @name AdvisorList

// Advisor is how one advisor stands.
type Advisor struct {
	Name    string `json:"name"`
	Adapter string `json:"adapter"`
	Model   string `json:"model,omitempty"`
	// Its program is on the server.
	Installed bool `json:"installed"`
	// Where that program is, or the name that was not found.
	Program        string `json:"program"`
	MaxCallsPerDay int    `json:"max_calls_per_day"`
	// Since midnight UTC.
	CallsToday int64     `json:"calls_today"`
	LastCall   *LastCall `json:"last_call,omitempty"`
} // @name Advisor

// LastCall is how an advisor's newest call went.
type LastCall struct {
	ExecutionID string         `json:"execution_id"`
	At          execution.Time `json:"at" format:"date-time"`
	Status      adapter.Status `json:"status"`
	Diagnostic  string         `json:"diagnostic,omitempty"`
} // @name AdvisorCall

func (a *Advisors) list(ctx context.Context, _ struct{}) (*List, error) {
	file, err := a.Config.Current()
	if err != nil {
		return nil, err
	}
	list, view := &List{Items: []Advisor{}}, a.Store.View(ctx)
	for _, declared := range file.Advisors {
		item := Advisor{Name: declared.Name, Adapter: declared.Adapter, Model: declared.Model, MaxCallsPerDay: declared.MaxCallsPerDay}
		item.Program, item.Installed = adapter.Installed(a.request(file, declared))
		usual, _, _ := strings.Cut(declared.Adapter, "-")
		item.Program = cmp.Or(item.Program, declared.Program, usual)
		if item.CallsToday, err = view.AdvisorCallsSince(declared.Name, a.today()); err != nil {
			return nil, err
		}
		last, err := view.LastAdvisorCall(declared.Name)
		if err != nil {
			return nil, err
		}
		if last != nil {
			item.LastCall = &LastCall{last.ExecutionID, execution.At(last.At), adapter.Status(last.Status), last.Diagnostic}
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (a *Advisors) today() time.Time { return a.Now().UTC().Truncate(24 * time.Hour) }

func (a *Advisors) request(file *config.Config, declared config.Advisor) adapter.Request {
	return adapter.Request{
		Adapter: declared.Adapter, Program: declared.Program, Args: declared.Args, Model: declared.Model, Timeout: declared.Timeout,
		Dir: a.Root, Env: command.Inherited(file, a.Environ),
	}
}
