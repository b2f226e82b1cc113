package engine

import (
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/journal"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
)

// call implements capability.Call.
type call struct {
	*journal.Journal
	run    *run
	token  string
	masker *secret.Masker

	change func(*store.Tx) error
	entry  *ledgerline.Entry
}

func (c *call) Execution() execution.Execution { return c.run.current.Load().Execution }

func (c *call) ChildEnv() []string {
	return []string{
		"MAJORDOMUS_URL=" + c.run.engine.URL,
		"MAJORDOMUS_TOKEN=" + c.token,
		"MAJORDOMUS_EXECUTION=" + c.run.id,
	}
}

func (c *call) Attachment() any { return c.run.attachment }

func (c *call) Masker() *secret.Masker { return c.masker }

func (c *call) Record(entry ledgerline.Entry) { c.entry = &entry }

func (c *call) Commit(change func(*store.Tx) error) { c.change = change }
