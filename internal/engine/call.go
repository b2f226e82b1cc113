package engine

import (
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/journal"
)

// call implements capability.Call.
type call struct {
	*journal.Journal
	run   *run
	token string
}

func (c *call) Execution() execution.Execution { return c.run.current.Load().Execution }

func (c *call) ChildEnv() []string {
	return []string{
		"MAJORDOMUS_URL=" + c.run.engine.URL,
		"MAJORDOMUS_TOKEN=" + c.token,
		"MAJORDOMUS_EXECUTION=" + c.run.id,
	}
}
