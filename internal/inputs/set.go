package inputs

import (
	"iter"
	"math/bits"
)

// set has a bit for each file of a tree, so that thousands of commands can each have one.
type set []uint64

func newSet(size int) set { return make(set, size/64+1) }

func (s set) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

func (s set) add(indexes []int) {
	for _, i := range indexes {
		s[i/64] |= 1 << (i % 64)
	}
}

func (s set) remove(indexes []int) {
	for _, i := range indexes {
		s[i/64] &^= 1 << (i % 64)
	}
}

// join adds the members of other, and reports whether that has any.
func (s set) join(other set) (nonEmpty bool) {
	for i, word := range other {
		s[i] |= word
		nonEmpty = nonEmpty || word != 0
	}
	return nonEmpty
}

// all yields the members in order.
func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
