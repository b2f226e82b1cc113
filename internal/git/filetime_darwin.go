package git

import (
	"time"

	"golang.org/x/sys/unix"
)

// existedAt reports whether this very file was certainly there at a moment.
func existedAt(path string, moment time.Time) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && time.Unix(stat.Btim.Unix()).Before(moment)
}

// awaitFileClock has nothing to wait for: files get their times from the exact clock.
func awaitFileClock(time.Time) {}
