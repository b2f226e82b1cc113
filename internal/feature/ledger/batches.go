package ledger

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"os"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

// A batch is one transaction. It is small enough that executions, which wait
// behind it for the writer, are not held up for long.
const (
	batchLines = 5000
	batchBytes = 2 << 20
)

// File is a ledger file to import.
type File struct {
	// Source names it in errors, and beside its damaged lines.
	Source string
	io.Reader
}

// eachBatch passes the files' records to deliver, in order. Nothing is passed
// on until a good line shows that they are a ledger.
func eachBatch(files []File, source string, deliver func([]record) error) error {
	var batch []record
	size := 0
	add := func(r record) (err error) {
		if batch, size = append(batch, r), size+r.size(); len(batch) == batchLines || size >= batchBytes {
			err, batch, size = deliver(batch), nil, 0
		}
		return err
	}

	opening := preamble{source: source}
	var held spool
	defer held.close()
	for _, file := range files {
		for r, err := range records(file, file.Source) {
			if err != nil {
				return brokeOff(file.Source, err)
			}
			if err := opening.see(r); err != nil {
				return err
			}
			if !opening.over {
				err = held.put(r.damage)
			} else if err = held.release(add); err == nil {
				err = add(r)
			}
			if err != nil {
				return err
			}
		}
	}
	if !opening.over {
		return opening.refusal()
	}
	return deliver(batch)
}

func brokeOff(source string, err error) error {
	if _, ours := errors.AsType[*fault.Error](err); ours {
		return err
	}
	return fault.New(fault.InvalidInput, "%s could not be read to its end: %v", source, err).
		Suggest("Try again. An import adds only the lines that are still missing.")
}

// spool holds damaged lines on disk, since any number may come before the first good one.
type spool struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder *gob.Encoder
}

func (s *spool) put(d *ledgerline.Damage) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "majordomus-import-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // so that it is gone after a crash too
		s.buffer = bufio.NewWriter(s.file)
		s.encoder = gob.NewEncoder(s.buffer)
	}
	return s.encoder.Encode(d)
}

// release passes on what was put, once.
func (s *spool) release(to func(record) error) error {
	if s.file == nil {
		return nil
	}
	defer s.close()
	err := s.buffer.Flush()
	decoder := gob.NewDecoder(io.NewSectionReader(s.file, 0, 1<<62))
	for err == nil {
		var d ledgerline.Damage
		if err = decoder.Decode(&d); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = to(record{damage: &d})
		}
	}
	return err
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
		s.file = nil
	}
}
