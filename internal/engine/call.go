package engine

import (
	"github.com/majordomus/majordomus/internal/envelope"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/journal"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
)

// call implements capability.Call.
type call struct {
	*journal.Journal
	run      *run
	envelope *envelope.Envelope

	change func(*store.Tx) error
	entry  *ledgerline.Entry
}

func (c *call) Execution() execution.Execution { return c.run.current.Load().Execution }

func (c *call) ChildEnv() []string {
	return c.envelope.ChildEnv(c.run.engine.url, c.run.id, c.run.depth)
}

func (c *call) Attachment() any { return c.run.attachment }

func (c *call) Masker() *secret.Masker { return c.envelope.Masker() }

func (c *call) Record(entry ledgerline.Entry) { c.entry = &entry }

func (c *call) Commit(change func(*store.Tx) error) { c.change = change }
