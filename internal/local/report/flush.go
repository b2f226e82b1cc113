package report

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
)

// Flushed says what became of the reports that waited.
type Flushed struct {
	// Sent has the executions' ids.
	Sent []string `json:"sent"`
	// Rejected has the files that this server cannot take. They are set aside, and offered again at each flush.
	Rejected []Rejected `json:"rejected"`
	// StillRejected has those that were set aside before.
	StillRejected []Rejected `json:"still_rejected,omitempty"`
	Waiting       int        `json:"waiting"`
}

// Rejected is a report that was set aside.
type Rejected struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

var errHeld = fault.New(fault.Unavailable, "another process is sending a report, and has not finished").Suggest("Flush again when it has.")

// Flush sends the reports that wait, oldest first. Its error is why some still do.
// It waits that long for a report that another process is sending; with no patience it leaves those alone.
func (r *Reporter) Flush(ctx context.Context, patience time.Duration) (Flushed, error) {
	paths, unreadable := reportsIn(r.Folder)
	flushed, err := r.flush(ctx, paths, patience, sync.OnceValues(func() (*client.Client, error) { return r.Connect(ctx) }))
	return flushed, cmp.Or(unreadable, err)
}

// FlushLocal sends the reports that are meant for the repository's own record. The others wait for their server.
func (r *Reporter) FlushLocal(ctx context.Context, record *client.Client) (Flushed, error) {
	var paths []string
	unreadable := eachReport(r.Folder, func(s *spool) {
		if s.Local {
			paths = append(paths, s.path)
		}
	})
	flushed, err := r.flush(ctx, paths, 0, func() (*client.Client, error) { return record, nil })
	return flushed, cmp.Or(unreadable, err)
}

func (r *Reporter) flush(ctx context.Context, paths []string, patience time.Duration, connect func() (*client.Client, error)) (flushed Flushed, failure error) {
	flushed = Flushed{Sent: []string{}, Rejected: []Rejected{}}
	token := r.Token()
	var serverAway bool
	for _, path := range paths {
		waiting, err := claimWaiting(ctx, path, patience)
		switch {
		case waiting != nil && !mayCarry(token, waiting):
			flushed.Waiting++
		case waiting != nil && serverAway:
			err = failure
		case waiting != nil:
			s := &sender{spool: waiting, connect: func(context.Context) (*client.Client, error) { return connect() }}
			if _, err = connect(); err != nil {
				serverAway = true
			} else if err = s.deliver(ctx, 0); err == nil {
				flushed.Sent = append(flushed.Sent, s.receipt.ID)
			} else {
				serverAway = concernsAll(err)
			}
		}
		if err != nil && (serverAway || !flushed.setAside(path, err)) {
			flushed.Waiting++
			failure = err
		}
		waiting.release()
	}
	return flushed, failure
}

// mayCarry reports whether a token may send a report. A run's token may send only those made under it,
// since the server records whatever it sends as a child of that run.
func mayCarry(token string, report *spool) bool {
	return !strings.HasPrefix(token, auth.ChildTokenPrefix) || report.Author == authorOf(report.Key, token)
}

// concernsAll reports whether a failure would only repeat with the next report.
func concernsAll(err error) bool {
	return fault.Is(err, fault.Unavailable) || fault.Is(err, fault.Busy) || fault.Is(err, fault.Unauthorized)
}

// claimWaiting locks a report for this process to send. It returns nil for one that has been sent, or whose run goes on.
func claimWaiting(ctx context.Context, path string, patience time.Duration) (*spool, error) {
	s, err := openSpool(path)
	if s == nil {
		return nil, err
	}
	for deadline := time.Now().Add(patience); !s.claim(); time.Sleep(20 * time.Millisecond) {
		if patience == 0 || !s.measure() || s.ending() == nil {
			s.release()
			return nil, nil
		} else if time.Now().After(deadline) || ctx.Err() != nil {
			s.release()
			return nil, errHeld
		}
	}
	return s, nil
}

// setAside renames a report that the server can never take as it is, so that later flushes do not fail for it.
// It reports whether this is such a report.
func (f *Flushed) setAside(path string, refusal error) bool {
	aside := strings.TrimSuffix(path, filepath.Ext(path)) + rejectedSuffix
	switch {
	case !isUnfit(refusal):
		return false
	case isSetAside(path):
		f.StillRejected = append(f.StillRejected, Rejected{path, refusal.Error()})
	case os.Rename(path, aside) == nil:
		f.Rejected = append(f.Rejected, Rejected{aside, refusal.Error()})
	default:
		return false
	}
	return true
}

// isUnfit reports whether the server refused a request for what it holds.
func isUnfit(err error) bool {
	return fault.Is(err, fault.InvalidInput) || fault.Is(err, fault.TooLarge)
}
