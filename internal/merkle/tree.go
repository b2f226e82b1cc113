// Package merkle treats the ledger as an RFC 6962 log, in the formats of Go's checksum database:
// its tree of hashes, its signed heads, and proofs that a head covers a line.
package merkle

import "golang.org/x/mod/sumdb/tlog"

// Tree is a tree that lines are added to. It holds only its right edge, so any size takes the same memory.
// The zero value is the empty tree.
type Tree struct {
	size int64
	// edge has the hash of the newest complete subtree of each height.
	edge [64]tlog.Hash
}

// Resume returns the tree of a size whose hashes are stored.
func Resume(size int64, stored tlog.HashReader) (*Tree, error) {
	var heights []int
	var indexes []int64
	for height := 0; size>>height > 0; height++ {
		if subtrees := size >> height; subtrees%2 == 1 {
			heights = append(heights, height)
			indexes = append(indexes, tlog.StoredHashIndex(height, subtrees-1))
		}
	}
	hashes, err := stored.ReadHashes(indexes)
	tree := &Tree{size: size}
	for i, hash := range hashes {
		tree.edge[heights[i]] = hash
	}
	return tree, err
}

// Size returns the number of lines.
func (t *Tree) Size() int64 { return t.size }

// Add returns the hashes to store for the next line: its own, and those of the subtrees that it completes.
func (t *Tree) Add(line []byte) []tlog.Hash {
	hashes, _ := tlog.StoredHashes(t.size, line, tlog.HashReaderFunc(t.readEdge)) // fails only if its reader does
	copy(t.edge[:], hashes)
	t.size++
	return hashes
}

// Root returns the hash of the whole tree.
func (t *Tree) Root() tlog.Hash {
	root, _ := tlog.TreeHash(t.size, tlog.HashReaderFunc(t.readEdge)) // fails only if its reader does
	return root
}

// readEdge serves StoredHashes and TreeHash, which ask only for hashes on the edge.
func (t *Tree) readEdge(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		height, _ := tlog.SplitStoredHashIndex(index)
		hashes[i] = t.edge[height]
	}
	return hashes, nil
}
