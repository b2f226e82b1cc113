package secret

import "io"

// Writer returns a writer that masks what it passes on to w, even a secret
// that is split over many writes. It holds back only a tail that could still
// become a secret, or is half an escape sequence. Close writes that tail, and
// leaves w open.
//
// The writer is not safe for concurrent use.
func (m *Masker) Writer(w io.Writer) io.WriteCloser { return &writer{masker: m, to: w} }

type writer struct {
	masker *Masker
	to     io.Writer
	held   []byte
	// covered is how much of held lies under a Mask that was already written.
	covered int
	out     []byte
}

func (w *writer) Write(p []byte) (int, error) {
	if w.masker.empty() {
		return w.to.Write(p)
	}
	text := p
	if len(w.held) > 0 {
		w.held = append(w.held, p...)
		text = w.held
	}
	if err := w.pass(text, true); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w *writer) Close() error {
	if len(w.held) == 0 {
		return nil
	}
	return w.pass(w.held, false)
}

func (w *writer) pass(text []byte, more bool) error {
	var tail []byte
	w.out, tail, w.covered = w.masker.scan(w.out[:0], text, w.covered, more)
	w.held = append(w.held[:0], tail...)
	if len(w.out) == 0 {
		return nil
	}
	_, err := w.to.Write(w.out)
	return err
}
