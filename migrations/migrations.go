// Package migrations holds the database's schema. A migration that has been
// released is never edited: add the next one.
package migrations

import "embed"

// Files are the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS
