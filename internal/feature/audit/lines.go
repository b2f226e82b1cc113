package audit

import (
	"golang.org/x/mod/sumdb/tlog"

	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/when"
)

// lineCheck compares the stored lines with the stored hashes. Unlike a head, those can tell which line was changed.
type lineCheck struct {
	report *Report
	growth *growth
	stored *store.Hashes
	extent store.LedgerExtent
	// last is the newest arrival seen.
	last int64
	// damaged is set by the first finding. The hashes of later subtrees are then bound to differ, and are not reported.
	damaged bool
}

func (c *lineCheck) find(code Code, first, last int64, clause string) {
	c.damaged = true
	c.report.addLines(code, first, last, clause)
}

func (c *lineCheck) check(page []store.NumberedLine) error {
	for _, line := range page {
		number := line.Arrival
		if number > c.last+1 {
			c.findMissing(number - 1)
		}
		c.last = max(c.last, number)
		hashes := c.growth.add(line.Bytes)
		if number < 1 || number > c.extent.Hashed {
			c.find(LineInserted, number, number, "has no hash, so it was inserted, or came after other damage")
			continue
		}
		differs, err := c.firstDifference(tlog.StoredHashIndex(0, number-1), hashes)
		switch {
		case err != nil:
			return err
		case differs == 0:
			c.find(LineChanged, number, number, "not what was written there")
		case differs > 0 && !c.damaged:
			c.find(HashChanged, number, number, "a stored hash over this and earlier lines does not fit them")
		case !filedAsItSays(line):
			c.find(LineChanged, number, number, "not what was written there")
		}
	}
	return nil
}

// firstDifference compares hashes with those stored from index on, and returns the position of the first that differs, or -1.
func (c *lineCheck) firstDifference(index int64, hashes []tlog.Hash) (int, error) {
	for i, hash := range hashes {
		if stored, err := c.stored.Read(index + int64(i)); err != nil || stored != hash {
			return i, err
		}
	}
	return -1, nil
}

// filedAsItSays reports whether a line's event, task and time columns match its text. Changed ones could hide it from its task.
func filedAsItSays(line store.NumberedLine) bool {
	said := ledger.FieldsOf(line.Bytes)
	at, _ := when.Instant(said.Get("ts").Str)
	return said.Get("event").Str == line.Event && said.TaskID() == line.TaskID && at.UnixMicro() == line.At.UnixMicro()
}

func (c *lineCheck) findMissing(upTo int64) { c.find(LineMissing, c.last+1, upTo, "removed") }

func (c *lineCheck) end() {
	if c.last < c.extent.Hashed {
		c.findMissing(c.extent.Hashed)
	}
	c.growth.end()
}
