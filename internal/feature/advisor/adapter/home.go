package adapter

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// home is where a client keeps its user's files. Each call gets an empty one,
// so the user's instruction files are not sent and the question is not kept.
type home struct {
	// variable is the environment variable that names it.
	variable string
	// usual is its place under the user's home folder.
	usual string
	// shared are the files that a call still needs, above all to sign in.
	shared []string
}

// lend makes dir the home of one call. The shared files are links and not
// copies: codex renews its login during a call, and the user's old one would then stop working.
func (h home) lend(dir string, env []string) error {
	own := cmp.Or(lookUp(env, h.variable), filepath.Join(userHome(env), h.usual))
	for _, name := range h.shared {
		link := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
			return err
		}
		if err := os.Symlink(filepath.Join(own, name), link); err != nil {
			return err
		}
	}
	return nil
}

// userHome falls back on the account's, as the clients do: a service may have no HOME.
func userHome(env []string) string {
	dir := lookUp(env, "HOME")
	if dir != "" {
		return dir
	}
	account, err := user.Current()
	if err != nil {
		return "/"
	}
	return account.HomeDir
}

func lookUp(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}
