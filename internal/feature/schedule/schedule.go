// Package schedule starts the commands that have a schedule.
package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/store"
)

// Module keeps the schedules of one server.
type Module struct {
	Config *config.Watcher
	Store  *store.Store
	Engine *engine.Engine
	Now    func() time.Time
}

// clock starts the scheduled runs. It is an admin, since the served file itself asks for them.
var clock = auth.Server(auth.ActSchedule, auth.Admin)

// wallClock returns what a zone's clocks show, as if that were UTC.
func wallClock(now time.Time, zone *time.Location) time.Time {
	_, offset := now.In(zone).Zone()
	return now.UTC().Add(time.Duration(offset) * time.Second).Truncate(time.Second)
}

func termsOf(s *config.Schedule) string { return s.Text + " " + s.Zone.String() }

// Tick starts each command whose time has come since the last call. If several of its times have passed, it runs once.
func (m Module) Tick(ctx context.Context) error {
	file, err := m.Config.Current()
	// An editor or git leaves the file empty or absent for a moment.
	if err != nil || len(file.Commands) == 0 {
		return nil //nolint:nilerr // the mistake is reported elsewhere, and the ticks wait for its mending
	}
	known, failures := m.Store.View(ctx).Schedules()
	if failures != nil {
		return failures
	}
	for _, c := range file.Commands {
		if c.Schedule != nil {
			failures = errors.Join(failures, m.tick(ctx, c.Name, c.Schedule, known[c.Name]))
			delete(known, c.Name)
		}
	}
	// Forget the schedules that were removed, so that one which is added again does not catch up on the times in between.
	for name, dropped := range known {
		if dropped.Terms != "" {
			dropped.Terms = ""
			failures = errors.Join(failures, m.save(ctx, name, dropped))
		}
	}
	return failures
}

func (m Module) tick(ctx context.Context, name string, s *config.Schedule, ticked store.Ticked) error {
	wall := wallClock(m.Now(), s.Zone)
	if ticked.Terms != termsOf(s) {
		return m.save(ctx, name, store.Ticked{Terms: termsOf(s), Reached: wall, ExecutionID: ticked.ExecutionID})
	}
	due := s.Next(ticked.Reached)
	if due.IsZero() || due.After(wall) {
		return nil
	}
	busy, err := m.isUnfinished(ctx, ticked.ExecutionID)
	if err != nil {
		return err
	}
	var refusal error
	if !busy {
		// After a crash before the save below, the same key finds the same run.
		key := fmt.Sprintf("%s %s %s", name, due.Format(time.DateTime), s.Zone)
		x, err := m.Engine.Start(auth.WithCaller(ctx, clock), execution.Request{Capability: command.Module + "." + name}, key)
		switch {
		case err == nil:
			ticked.ExecutionID = x.ID
		case fault.Is(err, fault.Refused), fault.Is(err, fault.InvalidInput):
			refusal = fmt.Errorf("%s was not started: %w", name, err)
		default:
			return err // the tick stays due
		}
	}
	ticked.Reached = wall
	return errors.Join(refusal, m.save(ctx, name, ticked))
}

func (m Module) isUnfinished(ctx context.Context, id string) (bool, error) {
	if id == "" {
		return false, nil
	}
	row, err := m.Store.Execution(ctx, id)
	return !row.Execution.State.Final(), err
}

func (m Module) save(ctx context.Context, name string, ticked store.Ticked) error {
	return m.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetSchedule(name, ticked) })
}

// Entry is one command's schedule.
type Entry struct {
	Capability string `json:"capability" example:"command.nightly"`
	Schedule   string `json:"schedule" example:"0 3 * * *"`
	Timezone   string `json:"timezone"`
	// In the past if a tick is due.
	NextAt execution.Time `json:"next_at" format:"date-time"`
	// The last run that the schedule started.
	LastExecutionID string `json:"last_execution_id,omitempty"`
} // @name Schedule

// List is the output of schedules.list.
type List struct {
	Items []Entry `json:"items"`
} // @name ScheduleList

// Capability returns schedules.list.
func (m Module) Capability() *capability.Capability {
	return capability.NewDirect(capability.Descriptor{
		ID: "schedules.list", Title: "List schedules", Effect: execution.Read, Role: auth.Viewer,
		Description: "Lists the commands that the server starts by itself, each with its next time and its last run.",
	}, m.list)
}

func (m Module) list(ctx context.Context, _ struct{}) (*List, error) {
	file, err := m.Config.Current()
	if err != nil {
		return nil, err
	}
	known, err := m.Store.View(ctx).Schedules()
	list := &List{Items: []Entry{}}
	for _, c := range file.Commands {
		s, ticked := c.Schedule, known[c.Name]
		if s == nil {
			continue
		}
		if ticked.Terms != termsOf(s) {
			ticked.Reached = wallClock(m.Now(), s.Zone)
		}
		list.Items = append(list.Items, Entry{
			Capability: command.Module + "." + c.Name, Schedule: s.Text, Timezone: s.Zone.String(),
			NextAt: execution.At(momentOf(s.Next(ticked.Reached), s.Zone)), LastExecutionID: ticked.ExecutionID,
		})
	}
	return list, err
}

// momentOf returns when a zone's clocks first show a reading, or jump past it.
func momentOf(wall time.Time, zone *time.Location) time.Time {
	// No zone is further than this from UTC, and a tick is a whole minute.
	const widest = 15 * time.Hour
	moment := wall.Add(-widest)
	for wallClock(moment, zone).Before(wall) {
		moment = moment.Add(time.Minute)
	}
	return moment
}
