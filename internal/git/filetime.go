package git

import (
	"time"

	"golang.org/x/sys/unix"
)

// clockLag is the most by which a file's time is early: it comes from a coarser clock.
const clockLag = 20 * time.Millisecond

// changedAfter reports whether there is a file or folder at path that was made
// or written after a moment. It reads the ctime, which no program can set back.
func changedAfter(path string, moment time.Time) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && time.Unix(stat.Ctim.Unix()).After(moment)
}
