package commits

import (
	"context"
	"sync"

	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
)

// question is the key of a cached judgement: a tree, and all else that the judge's answer depends on.
type question struct {
	evidence.Outlook
	tree string
}

// judgement is a cached answer. It is valid only while the store has this version.
type judgement struct {
	cells   []Cell
	version int64
}

// sitting judges the commits of one request, all with the same judge.
type sitting struct {
	*Module
	judge evidence.Judge
	// version is the store's, from before the judge read anything.
	version int64
	// forkTip returns the commit that merge bases are taken with.
	forkTip func() string
}

// Judge returns how some commits of the served checkout stand under a gate.
func (m *Module) Judge(ctx context.Context, gate string, ids []string) (Columns, []Row, error) {
	lag := m.lagging(ctx)
	commits, err := m.branch().Commits(ctx, ids)
	if err != nil {
		return Columns{}, nil, err
	}
	columns, rows, err := m.rows(ctx, gate, commits)
	columns.Diagnostics = lag()
	return columns, rows, err
}

// rows judges commits under a gate. Where the policy allows no answer, they are listed all the same.
func (m *Module) rows(ctx context.Context, gate string, commits []git.Commit) (Columns, []Row, error) {
	// The unfinished runs are read before the verdicts. So a run that ends in between shows as running or as ended, and is never missed.
	running, err := m.underWay(ctx)
	if err != nil {
		return Columns{}, nil, err
	}
	s := sitting{Module: m, version: m.Store.Version()}
	s.forkTip = sync.OnceValue(func() string { return m.branch().ForkTip(ctx) })
	columns, err := s.open(ctx, gate)
	if err != nil {
		return columns, nil, err
	}
	reader := &reader{Module: m}
	defer reader.close()
	rows := make([]Row, len(commits))
	for i, commit := range commits {
		subject, unreadable := reader.subject(ctx, commit)
		row := Row{Commit: describe(commit, subject.Content), Cells: []Cell{}}
		switch {
		case ctx.Err() != nil:
			return columns, nil, ctx.Err()
		case columns.Problem != nil:
			row.Verdict = unknown(columns.Problem)
		case unreadable != nil:
			row.Verdict = unknown(unreadable)
		default:
			cells, err := s.cells(ctx, commit, subject)
			if err != nil {
				return columns, nil, err
			}
			row.Cells = running.mark(cells, columns.Checks, subject.Content)
			row.Verdict = sumUp(row.Cells)
		}
		rows[i] = row
	}
	return columns, rows, nil
}

// open sets the judge for a gate. An unknown gate is an error; any other trouble goes into Columns.Problem.
func (s *sitting) open(ctx context.Context, gate string) (Columns, error) {
	columns := Columns{Gate: gate, Gates: []string{}, Checks: []string{}}
	view := s.Store.View(ctx)
	judge, err := s.Judges.For(ctx, view)
	if err != nil {
		columns.Problem = fault.From(err)
		return columns, nil
	}
	if s.judge, err = judge.ForMany(view).Under(gate); err != nil {
		return columns, err
	}
	columns.Gates = append(columns.Gates, judge.Policy().GateNames()...)
	if err := s.judge.CanCheck(s.judge.Gate().Verify); err != nil {
		columns.Problem = fault.From(err)
	} else {
		columns.Checks = s.judge.Gate().Verify
	}
	return columns, nil
}

// cells judges one commit. The slice may be cached, so it must not be changed.
func (s *sitting) cells(ctx context.Context, commit git.Commit, subject evidence.Subject) ([]Cell, error) {
	outlook, lasting := s.judge.Outlook()
	asked := question{outlook, commit.Tree}
	if kept, known := s.judged.get(asked); known && kept.version == s.version {
		return kept.cells, nil
	}
	answer, err := s.judge.Checks(subject, nil)
	// The merge base matters only to a gate with `definitions: served`, so only then is it looked up.
	if err == nil && s.judge.Gate().ServedDefinitions && verified.AnyRedefined(answer) {
		lasting = false
		answer, err = s.judge.Checks(s.withBase(ctx, commit.ID, subject), nil)
	}
	if err != nil {
		return nil, err
	}
	cells := cellsOf(answer, s.judge.Gate())
	if lasting {
		s.judged.put(asked, judgement{cells, s.version}, len(cells))
	}
	return cells, nil
}

func (s *sitting) withBase(ctx context.Context, commit string, subject evidence.Subject) evidence.Subject {
	pair := [2]string{s.forkTip(), commit}
	if kept, known := s.based.get(pair); known {
		return kept
	}
	subject, found := verified.WithBase(ctx, s.branch(), s.branch().MergeBase(ctx, commit, s.forkTip()), subject)
	if found {
		s.based.put(pair, subject, len(subject.Commands))
	}
	return subject
}
