package e2e

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

func TestHeartbeatsAreRareAndACancelNeedsNone(t *testing.T) {
	t.Parallel()
	f := newFleet(t, harness.NewTemporal(t).Start(), harness.Args("--worker-timeout", "1h"))
	f.hire("--concurrency", "1")
	died, id := f.lifeline("alive"), f.Start("command.linger", "").ID
	f.AwaitLog(id, "holding")
	lastHeartbeat := func() string {
		described := f.temporal.CLI("workflow", "describe", "--workflow-id", id, "--output", "json")
		return gjson.Get(described, "pendingActivities.0.lastHeartbeatTime").Str
	}
	f.until("the first heartbeat", func() bool { return lastHeartbeat() != "" })
	first := lastHeartbeat()

	// The server says so only after the second run has waited for seconds.
	f.awaitDiagnostic(f.Start("command.test", "").ID, execution.WorkersBusy)
	equal(t, "the last heartbeat", lastHeartbeat(), first)

	f.temporal.Kill()
	f.Do("POST", "/executions/"+id+"/cancel", "")
	receive(t, "the remote process's end", died)
	equal(t, "state", f.Wait(id).State, execution.Cancelled)
}
