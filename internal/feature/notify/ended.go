package notify

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/skill"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

var eventOfState = map[execution.State]config.NoticeEvent{
	execution.Succeeded: config.ExecutionSucceeded, execution.Failed: config.ExecutionFailed, execution.Cancelled: config.ExecutionCancelled,
}

// newsOfEntry has the ledger events that cause a notice. Each function gets the fields of the entry.
var newsOfEntry = map[string]func(execution.Execution, gjson.Result) News{
	ledgerline.QuestionOpened:    questionOpened,
	ledgerline.QuestionResolved:  questionResolved,
	ledgerline.TaskFinished:      taskFinished,
	ledgerline.ExecutionApproved: approvalDecided("approved"),
	ledgerline.ExecutionRejected: approvalDecided("rejected"),
	ledgerline.PlanDone:          issueDone,
}

// Ended queues the notice, if any, of an execution that ends in tx. entry is its own ledger line, or nil.
func (m *Module) Ended(tx *store.Tx, x execution.Execution, entry *ledgerline.Entry) error {
	var news News
	switch {
	case entry != nil && newsOfEntry[entry.Event] != nil:
		fields, err := plainjson.Marshal(entry.Payload)
		if err != nil {
			return err
		}
		news = newsOfEntry[entry.Event](x, gjson.ParseBytes(fields))
	case isRun(x):
		news = runEnded(x)
	default:
		return nil
	}
	news.Facts["execution_id"], news.Facts["actor"], news.Facts["task_id"] = x.ID, x.Actor.Name, x.TaskID
	return m.Tell(tx, news)
}

// isRun reports whether x is work that someone may wait for: a check, a verify.run or a skill.
func isRun(x execution.Execution) bool {
	return evidence.IsCheck(x) || x.Capability == verified.RunID || strings.HasPrefix(x.Capability, skill.Module+".")
}

// runEnded leaves out the input, the output and the error's message, which may quote a command line or a log.
func runEnded(x execution.Execution) News {
	facts := map[string]any{"capability": x.Capability, "state": x.State, "variant": x.Variant, "parent_id": x.ParentID}
	summary, _ := x.CommandName()
	if x.Variant != "" {
		summary += " (" + x.Variant + ")"
	}
	if x.State == execution.Cancelled {
		summary += " was"
	}
	summary += " " + string(x.State)
	if stamp := x.Repository; stamp != nil && stamp.Commit != "" {
		facts["commit"], facts["branch"] = stamp.Commit, stamp.Branch
		if stamp.Branch != "" {
			summary += " on " + stamp.Branch
		}
		summary += fmt.Sprintf(" at %.7s", stamp.Commit)
	}
	if code, known := x.ExitCode(); known {
		facts["exit_code"] = code
	}
	if x.Error != nil {
		facts["error_code"] = x.Error.Code
	}
	if x.DurationMS != nil {
		facts["duration_ms"] = *x.DurationMS
	}
	return News{Event: eventOfState[x.State], Subject: x.ID, Summary: summary + ", started by " + x.Actor.Name, Page: "executions/" + x.ID, Facts: facts}
}

func questionOpened(x execution.Execution, fields gjson.Result) News {
	id, question := fields.Get("question_id").Str, fields.Get("question").Str
	return News{
		Event: config.QuestionOpened, Subject: id, Summary: x.Actor.Name + " asks: " + question, Page: taskPage(x.TaskID),
		Facts: map[string]any{"question_id": id, "question": question},
	}
}

func questionResolved(x execution.Execution, fields gjson.Result) News {
	news, answer := questionOpened(x, fields), fields.Get("answer").Str
	news.Event, news.Facts["answer"] = config.QuestionResolved, answer
	news.Summary = fmt.Sprintf("%s answered “%s”: %s", x.Actor.Name, news.Facts["question"], answer)
	return news
}

func taskFinished(x execution.Execution, fields gjson.Result) News {
	outcome := fields.Get("outcome").Str
	return News{
		Event: config.TaskFinished, Subject: x.TaskID, Summary: fmt.Sprintf("%s finished task %s: %s", x.Actor.Name, x.TaskID, outcome), Page: taskPage(x.TaskID),
		Facts: map[string]any{"outcome": outcome},
	}
}

func issueDone(x execution.Execution, fields gjson.Result) News {
	id := fields.Get("issue").Str
	return News{
		Event: config.IssueDone, Subject: id, Summary: x.Actor.Name + " completed issue " + id, Page: "plan/issues/" + url.PathEscape(id),
		Facts: map[string]any{"issue": id},
	}
}

// taskPage is, with no id, the list of tasks, which has the questions that belong to none.
func taskPage(id string) string {
	if id == "" {
		return "tasks"
	}
	return "tasks/" + url.PathEscape(id)
}
