package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// discarded returns, as they are now, the files that were found dirty and have
// since gone back to a committed state. A comparison of commits and the work
// tree, which gave listed, cannot show those. It is never nil.
func (h head) discarded(ctx context.Context, found, listed []DirtyFile) ([]DirtyFile, error) {
	discarded, kept := []DirtyFile{}, setOf(listed)
	found = slices.DeleteFunc(slices.Clone(found), func(file DirtyFile) bool { return kept[file] })
	if len(found) == 0 {
		return discarded, nil
	}
	all, err := h.differences(ctx, "")
	if err != nil {
		return nil, err
	}
	now := map[string]DirtyFile{}
	for _, file := range slices.Backward(all) { // a submodule's commit, not the dirt that follows it
		now[file.Path] = file
	}
	for _, file := range found {
		current, present := now[file.Path]
		if !present && (file.Deleted() || h.isIgnoredNow(file.Path)) {
			continue
		} else if !present {
			current = DirtyFile{Path: file.Path, Mode: modeAbsent, Blob: strings.Repeat("0", len(h.snap.tree))}
		}
		if current != file && !kept[current] {
			discarded, kept[current] = append(discarded, current), true
		}
	}
	return discarded, nil
}

// isIgnoredNow is asked of a path that the tree lacks.
func (h head) isIgnoredNow(path string) bool {
	info, err := os.Lstat(filepath.Join(h.snap.loc.Root, path))
	return err == nil && !info.IsDir()
}
