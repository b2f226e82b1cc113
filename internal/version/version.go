// Package version says which build of Majordomus this is.
package version

import (
	"runtime/debug"
	"strings"
	"sync"
)

// version is set by a release build:
//
//	-ldflags "-X github.com/majordomus/majordomus/internal/version.version=1.2.3"
var version string

// String returns the version, without a leading "v".
func String() string { return found() }

// found is kept, since the build's description is parsed anew each time it is read.
var found = sync.OnceValue(func() string {
	if version != "" {
		return strings.TrimPrefix(version, "v")
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
})
