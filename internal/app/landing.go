package app

import (
	"context"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/notice"
)

const (
	// shortestLandingRest gathers a burst of changes into one look.
	shortestLandingRest = 100 * time.Millisecond
	// longestLandingRest finds what sends no notice, such as a fetch by hand.
	longestLandingRest = time.Minute
)

// followLandings completes the issues that have landed: at the start, and after each change that may land one.
func (a *App) followLandings(ctx context.Context) {
	completer := plan.Completer{Plan: a.plan, Engine: a.Engine, Logger: a.Logger}
	changes := notice.Follower{Feed: a.Feed}
	for ctx.Err() == nil {
		began := time.Now()
		completer.Complete(asServer(ctx, auth.ActLanding))
		// It rests three times as long as it worked, and so takes at most a quarter of one core.
		rest := max(shortestLandingRest, 3*time.Since(began))
		select {
		case <-time.After(min(rest, longestLandingRest)):
		case <-ctx.Done():
		}
		changes.Await(ctx, longestLandingRest, mayLand)
	}
}

// mayLand reports whether a notice can mean that an issue has landed. Those of deliveries and of runs under way cannot.
func mayLand(n notice.Notice) bool {
	underWay := n.Topic == notice.Log || (n.Topic == notice.Execution && !n.State.Final())
	return !underWay && !n.Deliveries
}
