package plan

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/majordomus/majordomus/internal/git"
)

// Concerns returns a test for the paths that belong to an issue's work: its scope, and what its tasks changed beyond that.
// Where the proved content changed such a path, that change has to land.
func (d *Detail) Concerns() git.Concern { return concern(&d.Record, d.TaskPaths) }

func (s *Service) concernOf(ctx context.Context, n *node) (git.Concern, error) {
	paths, err := s.pathsBeyondScope(ctx, n)
	return concern(n.Record, paths), err
}

// concern covers a record's scope and the given paths. With no scope it covers everything, as the issue's task does.
func concern(r *Record, sortedPaths []string) git.Concern {
	scope := scopeOf(r)
	return func(path string) bool {
		_, listed := slices.BinarySearch(sortedPaths, path)
		return listed || len(scope) == 0 || scope.Covers(path)
	}
}

// pathsBeyondScope returns, sorted, what an issue's tasks are known to have changed outside its scope.
func (s *Service) pathsBeyondScope(ctx context.Context, n *node) (paths []string, _ error) {
	lists, err := s.Store.View(ctx).ProgressOfIssue(n.ID)
	if err != nil {
		return nil, err
	}
	inScope := concern(n.Record, nil)
	for _, list := range lists {
		var files []git.DirtyFile
		if err := json.Unmarshal(list, &files); err != nil {
			return nil, err
		}
		for _, file := range files {
			if !inScope(file.Path) {
				paths = append(paths, file.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
