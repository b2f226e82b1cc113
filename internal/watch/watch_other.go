//go:build !linux

package watch

import "errors"

var errUnsupported = errors.New("files can be watched only on Linux")

// Supported returns why this system cannot watch.
func Supported() error { return errUnsupported }

// Watch is never under way on this system.
type Watch struct{}

// Start says that this system cannot watch.
func Start(string, []string) (*Watch, error) { return nil, errUnsupported }

// Stop says that this system cannot watch.
func (*Watch) Stop() ([]string, error) { return nil, errUnsupported }
