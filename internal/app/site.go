package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/majordomus/majordomus/internal/local/report"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
)

// Site is the folder that a server stands beside, and where it keeps its data.
type Site struct {
	Root, Data string
	// Git is nil where git finds no repository, and NoGit then says why.
	Git   *git.Location
	NoGit error
}

// FindSite returns the site of the checkout that holds dir. An empty data is
// the default: inside the git folder, where it never dirties the tree.
func FindSite(ctx context.Context, dir, data string) (Site, error) {
	root, err := existingFolder(dir)
	if err != nil {
		return Site{}, err
	}
	site := Site{Root: root}
	if location, err := git.Locate(ctx, root); err != nil {
		site.NoGit = err
	} else {
		site.Root, site.Git = location.Root, &location
	}

	switch {
	case data != "":
		site.Data, err = filepath.Abs(data)
	case site.Git != nil:
		site.Data = site.Git.DataDir()
	default:
		site.Data, err = dataWithoutGit(root)
	}
	return site, err
}

// unheard returns the marks of the failures whose reports wait in the served checkout itself.
func (s Site) unheard() []string {
	if s.Git == nil {
		return nil
	}
	return report.Unheard(report.FolderIn(s.Git.DataDir()))
}

func existingFolder(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil || !isFolder(path) {
		return "", fault.New(fault.InvalidInput, "%s is not a folder", dir).Suggest("Give --repo the checkout to serve.")
	}
	return path, nil
}

func dataWithoutGit(root string) (string, error) {
	// git may be missing or refusing only for now: keep to the record that is there.
	if usual := filepath.Join(root, ".git", "majordomus"); isFolder(usual) {
		return usual, nil
	}
	home, err := os.UserHomeDir()
	state := os.Getenv("XDG_STATE_HOME")
	if state == "" && err != nil {
		return "", fault.New(fault.InvalidInput, "there is no repository and no home folder to keep data in").Suggest("Name a folder with --data.")
	}
	name := fmt.Sprintf("%s-%.4x", filepath.Base(root), sha256.Sum256([]byte(root)))
	return filepath.Join(cmp.Or(state, filepath.Join(home, ".local", "state")), "majordomus", name), nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
