package client

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

// A server publishes its address with two locked files, which the system
// unlocks however the server ends. Servers compete for url.lock. Clients probe
// only url, which is locked before it gets its name, so a probe can neither
// see half an address nor make a starting server lose.

func addressPath(commonDir string) string { return filepath.Join(commonDir, "majordomus", "url") }

// Announce publishes url as the server of the repository whose git common
// directory is commonDir, until withdraw is called or the process ends. It does
// nothing if another live server has published its own, or if commonDir is empty.
func Announce(commonDir, url string) (withdraw func(), err error) {
	if commonDir == "" {
		return func() {}, nil
	}
	path := addressPath(commonDir)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("publish the server's address: %w", err)
	}
	claim, err := openLocked(path + ".lock")
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return func() {}, nil
	} else if err != nil {
		return nil, fmt.Errorf("publish the server's address: %w", err)
	}
	address, err := publish(path, url)
	if err != nil {
		_ = claim.Close()
		return nil, fmt.Errorf("publish the server's address: %w", err)
	}
	return func() {
		// If the folder was made anew, the address in it is another server's.
		ours, _ := address.Stat() // nil if withdraw was called before
		if found, err := os.Stat(path); err == nil && os.SameFile(found, ours) {
			_ = os.Remove(path)
		}
		_, _ = address.Close(), claim.Close()
	}, nil
}

func publish(path, url string) (*os.File, error) {
	draft, err := renameio.TempFile(filepath.Dir(path), path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = draft.Cleanup() }()
	// The lock needs a descriptor of its own, since the draft's is closed before the rename.
	locked, err := openLocked(draft.Name())
	if err != nil {
		return nil, err
	}
	if _, err = draft.WriteString(url + "\n"); err == nil {
		err = draft.CloseAtomicallyReplace()
	}
	if err != nil {
		_ = locked.Close()
		return nil, err
	}
	return locked, nil
}

func openLocked(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// Discover returns the address of the live server of the repository whose git
// common directory is commonDir.
func Discover(commonDir string) (url string, ok bool) {
	file, err := os.Open(addressPath(commonDir))
	if err != nil {
		return "", false
	}
	defer file.Close()
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
		return "", false // its server is gone
	}
	text, err := io.ReadAll(file)
	return strings.TrimSpace(string(text)), err == nil
}
