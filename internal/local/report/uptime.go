package report

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/majordomus/majordomus/internal/execution"
)

// uptime is a moment on the clock that counts from a machine's start. Nobody can set that clock, as they can the wall's.
type uptime struct {
	Boot string `json:"boot"`
	MS   int64  `json:"ms"`
}

// uptimeNow is nil where the system does not tell one start from another.
func uptimeNow() *uptime {
	var now unix.Timespec
	boot := bootID()
	if boot == "" || unix.ClockGettime(sinceBoot, &now) != nil {
		return nil
	}
	return &uptime{Boot: boot, MS: time.Duration(now.Nano()).Milliseconds()}
}

// waited returns how long ago a run ended, or nil if the machine has been restarted since.
func waited(end execution.ReportEnd, ended, now *uptime, wall time.Time) *int64 {
	if ended == nil || now == nil || ended.Boot != now.Boot || now.MS < ended.MS {
		return nil
	}
	ms := now.MS - ended.MS
	// A virtual machine that was paused has counted too little, which must not make a pass look newer.
	if end.State == execution.Succeeded && end.FinishedAt != nil {
		ms = max(ms, min(wall.Sub(end.FinishedAt.Time), longestPause).Milliseconds())
	}
	return &ms
}

const longestPause = 365 * 24 * time.Hour
