// Package web holds the Cockpit, built. `npm run build` writes dist, which is
// committed so that `go install` needs no Node.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var files embed.FS

// Dist returns the Cockpit's files, with index.html at the root.
func Dist() fs.FS {
	dist, err := fs.Sub(files, "dist")
	if err != nil {
		panic(err) // only a malformed name fails
	}
	return dist
}
