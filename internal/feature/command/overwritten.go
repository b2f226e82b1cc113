package command

import (
	"crypto/sha256"
	"io"
	"path/filepath"

	"github.com/majordomus/majordomus/internal/results"
)

// written is what a file held when a step ended.
type written struct {
	size int64
	sum  [sha256.Size]byte
}

// endStep notes what the steps so far have written, so that a later one cannot replace it unnoticed.
func (e *expectedResults) endStep() {
	for _, in := range []outputs{e.inFolder, e.inCheckout} {
		for _, file := range in.now() {
			if file.leftOver {
				continue
			}
			if now, err := startOf(in, file, results.MaxBytes); err == nil {
				name := filepath.Join(in.root, file.path)
				e.earlier[name] = append(e.earlier[name], now)
			}
		}
	}
}

// wasOverwritten reports whether a file has lost what an earlier step wrote. Appending does not count.
func (e *expectedResults) wasOverwritten(in outputs, file output) bool {
	for _, was := range e.earlier[filepath.Join(in.root, file.path)] {
		if is, err := startOf(in, file, was.size); err != nil || is != was {
			return true
		}
	}
	return false
}

// startOf digests the first bytes of a file, up to limit.
func startOf(in outputs, file output, limit int64) (written, error) {
	content, err := in.open(file)
	if err != nil {
		return written{}, err
	}
	defer content.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, io.LimitReader(content, limit))
	return written{size: size, sum: [sha256.Size]byte(hash.Sum(nil))}, err
}
