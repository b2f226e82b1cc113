package ledger

// claims pairs the lines of one import with stored rows, each row at most once.
// Lines have no id and two may be equal, so the nth copy of a line in a file is
// new exactly when the store has no nth copy.
type claims struct {
	// taken has a bit for each row, so a million lines cost 125 kB.
	taken []uint64
	// newest leads from the first row of a repeated line to the last one that
	// was taken, so that n copies cost n look-ups and not n squared.
	newest map[int64]int64
}

// claim takes the first equal row that is free, and otherwise adds one. equal
// returns the first equal row after a given one, or 0.
func (c *claims) claim(equal func(after int64) (int64, error), add func() (int64, error)) (added bool, err error) {
	first, err := equal(0)
	row, repeated := first, first != 0 && c.has(first)
	if repeated && err == nil {
		row, err = equal(max(first, c.newest[first]))
	}
	if added = row == 0; added && err == nil {
		row, err = add()
	}
	if err != nil {
		return false, err
	}
	c.take(row)
	if repeated {
		if c.newest == nil {
			c.newest = map[int64]int64{}
		}
		c.newest[first] = row
	}
	return added, nil
}

func (c *claims) has(row int64) bool {
	return row/64 < int64(len(c.taken)) && c.taken[row/64]&(1<<(row%64)) != 0
}

func (c *claims) take(row int64) {
	if missing := row/64 + 1 - int64(len(c.taken)); missing > 0 {
		c.taken = append(c.taken, make([]uint64, missing)...)
	}
	c.taken[row/64] |= 1 << (row % 64)
}
