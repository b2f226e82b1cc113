package process

import (
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const defaultPath = "/usr/local/bin:/usr/bin:/bin"

// LookPath finds a program as a shell in dir with the environment env would.
// exec.LookPath knows only our own folder and PATH.
func LookPath(name, dir string, env []string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	failure := exec.ErrNotFound
	for _, path := range candidates(name, env) {
		if !filepath.IsAbs(path) {
			path = dir + "/" + path // not Join, which would resolve ".." without regard to symlinks
		}
		switch _, err := exec.LookPath(path); {
		case err == nil:
			return path, nil
		case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EISDIR) && strings.Contains(name, "/"):
			failure = fs.ErrPermission
		}
	}
	return "", &exec.Error{Name: name, Err: failure}
}

func candidates(name string, env []string) []string {
	if strings.Contains(name, "/") {
		return []string{name}
	}
	search := defaultPath
	for _, variable := range env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			search = value
		}
	}
	var paths []string
	for _, folder := range filepath.SplitList(search) {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}
