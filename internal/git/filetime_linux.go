package git

import (
	"time"

	"golang.org/x/sys/unix"
)

// existedAt reports whether this very file was certainly there at a moment.
// Its inode number would not tell, as a new file often gets that of the old.
func existedAt(path string, moment time.Time) bool {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat)
	if err != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return false
	}
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)).Before(moment)
}

// awaitFileClock returns once a write would get a time after moment. Files get
// theirs from a clock that moves only every few milliseconds.
func awaitFileClock(moment time.Time) {
	const longestTick = 20 * time.Millisecond // it ends the wait if the clock was set back
	for time.Since(moment) < longestTick {
		var now unix.Timespec
		if unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) == nil && time.Unix(now.Unix()).After(moment) {
			return
		}
		time.Sleep(500 * time.Microsecond)
	}
}
