// Package seen remembers the last ledger head that a clone saw of each server,
// and lets only a head that extends it take its place.
package seen

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/audit"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/merkle"
	"github.com/majordomus/majordomus/internal/signing"
)

// folderName is beside the default data folder and not in it, so that replacing that folder shows.
const folderName = "majordomus-heads"

const acceptRemedy = "`majordomus ledger head --accept` remembers the server's head in its place."

// Memory is what one clone remembers of one server. Outside a checkout it remembers nothing.
type Memory struct {
	server *client.Client
	path   string
}

// Of returns the memory of the clone that holds dir.
func Of(ctx context.Context, dir string, server *client.Client) Memory {
	here, err := git.Locate(ctx, dir)
	if err != nil {
		return Memory{server: server}
	}
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ToLower(server.URL()))))
	// The clone's own server may have another port at each start.
	if own, _ := client.Discover(here.CommonDir); client.SameServer(own, server.URL()) {
		name = "own"
	}
	return Memory{server: server, path: filepath.Join(here.CommonDir, folderName, name+".txt")}
}

// Head is a head with the note that says it.
type Head struct {
	merkle.Head
	Note string
}

// Last returns the remembered head, or nil.
func (m Memory) Last() (*Head, error) {
	note, err := signing.ReadText(m.path, acceptRemedy)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	head, err := merkle.ParseHead(note)
	if err != nil {
		return nil, fault.New(fault.Unavailable, "the head that this clone remembers is damaged: %s", m.path).Suggest(acceptRemedy)
	}
	return &Head{head, note}, nil
}

// Sight is the server's head, held against the remembered one.
type Sight struct {
	client.Reply[audit.SignedHead]
	// Broken says how the ledger fails to extend the remembered head. It is nil if it does extend it.
	Broken *fault.Error
	// Unsaved says why the head could not be remembered.
	Unsaved error
}

// Compare asks for the server's head, and remembers nothing. last may be nil.
func (m Memory) Compare(ctx context.Context, last *Head) (sight Sight, err error) {
	request := client.Request{Path: "/ledger/head", AsksNothing: true}
	if last != nil {
		request.Query = url.Values{"since": {strconv.FormatInt(last.Size, 10)}}
	}
	if sight.Reply, err = client.Call[audit.SignedHead](ctx, m.server, request); err != nil {
		return sight, err
	}
	// The note is what is signed and kept, so the fields beside it count for nothing.
	now, err := merkle.ParseHead(sight.Value.Note)
	if err != nil {
		return sight, fault.New(fault.Unavailable, "%s answered with something that is no head", m.server.URL()).Suggest("Check the address, and any proxy in front of it.")
	}
	if last != nil && !now.Extends(last.Head, sight.Value.Growth) {
		sight.Broken = fault.New(fault.Unmet, "the ledger does not extend the head that this clone saw at %s: %s", last.At.Format(time.RFC3339), difference(last.Head, now)).
			Suggest("`majordomus ledger audit` says more. If a backup was restored or the data folder made anew, %s", acceptRemedy)
	}
	return sight, nil
}

// RequireExtended refuses a server that has lost or changed lines which this clone saw, since a failure may be among them.
func (m Memory) RequireExtended(ctx context.Context) error {
	last, err := m.Last()
	if last == nil {
		return err
	}
	sight, err := m.Compare(ctx, last)
	if err == nil && sight.Broken != nil {
		return sight.Broken
	}
	return err
}

func difference(last, now merkle.Head) string {
	switch {
	case last.Origin != now.Origin:
		return fmt.Sprintf("it was %.80q, and is another, %.80q", last.Origin, now.Origin)
	case now.Size < last.Size:
		return fmt.Sprintf("its size was %d, and is %d", last.Size, now.Size)
	}
	return fmt.Sprintf("it has changed at or before line %d", last.Size)
}

// Look asks for the server's head, and remembers it if it extends the remembered one.
func (m Memory) Look(ctx context.Context) (Sight, error) {
	unlock, unsaved := m.lock()
	defer unlock()
	last, err := m.Last()
	if err != nil {
		return Sight{}, err
	}
	sight, err := m.Compare(ctx, last)
	if err != nil || sight.Broken != nil {
		return sight, err
	}
	sight.Unsaved = unsaved
	if unsaved == nil {
		sight.Unsaved = m.save(sight.Value.Note)
	}
	return sight, nil
}

// Accept remembers the server's head whatever came before. If it does not extend the earlier head,
// that one is the only proof of the break, so it is kept in the file keptAt.
func (m Memory) Accept(ctx context.Context) (sight Sight, keptAt string, err error) {
	unlock, err := m.lock()
	defer unlock()
	if err != nil {
		return sight, "", cannotSave(err)
	}
	last, _ := m.Last() // a damaged one is replaced
	if sight, err = m.Compare(ctx, last); err != nil {
		return sight, "", err
	}
	if sight.Broken != nil {
		keptAt = fmt.Sprintf("%s-%.4x.replaced.txt", strings.TrimSuffix(m.path, ".txt"), sha256.Sum256([]byte(last.Note)))
		if err := write(keptAt, last.Note); err != nil {
			return sight, "", cannotSave(err)
		}
	}
	sight.Broken = nil
	return sight, keptAt, cannotSave(m.save(sight.Value.Note))
}

func cannotSave(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Unavailable, "the head cannot be remembered: %v", err).Suggest("Check that you can write to the git folder.")
}

// lock keeps two commands from each replacing the head that both have read.
func (m Memory) lock() (unlock func(), _ error) {
	if m.path == "" {
		return func() {}, nil
	}
	if err := os.Mkdir(filepath.Dir(m.path), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return func() {}, err
	}
	folder, err := os.Open(filepath.Dir(m.path))
	if err != nil {
		return func() {}, err
	}
	return func() { _ = folder.Close() }, syscall.Flock(int(folder.Fd()), syscall.LOCK_EX)
}

func (m Memory) save(note string) error {
	if m.path == "" {
		return nil
	}
	return write(m.path, note)
}

func write(path, note string) error {
	return renameio.WriteFile(path, []byte(note), 0o600, renameio.WithTempDir(filepath.Dir(path)))
}
