package client

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/decode"
)

// Login is the server and the token that a clone and all its worktrees use.
type Login struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	// Local says that the server is the clone's own, whose port may change from one start to the next.
	Local bool `json:"local,omitempty"`
}

func loginPath(commonDir string) string { return filepath.Join(commonDir, "majordomus", "login.json") }

// LoadLogin returns the login of the repository whose git common directory is
// commonDir. Its URL is empty if there is none.
func LoadLogin(commonDir string) (Login, error) {
	var login Login
	saved, err := os.ReadFile(loginPath(commonDir))
	if errors.Is(err, fs.ErrNotExist) {
		return login, nil
	}
	if err == nil {
		text, _ := decode.Text(saved) // what is not text is not JSON either
		// A parser's message could quote the token.
		if json.Unmarshal([]byte(text), &login) == nil && login.URL != "" {
			return login, nil
		}
		err = errors.New(loginPath(commonDir) + " is damaged")
	}
	return Login{}, fault.New(fault.Unavailable, "the login cannot be read: %v", err).
		Suggest("Run `majordomus login URL` again, or `majordomus logout`.")
}

// Save replaces the repository's login, in a file that only its owner can read.
func (l Login) Save(commonDir string) error {
	path := loginPath(commonDir)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Unlike renameio.WriteFile, this gives mode 0600 even if the old file had another.
	draft, err := renameio.TempFile(filepath.Dir(path), path)
	if err != nil {
		return err
	}
	defer func() { _ = draft.Cleanup() }()
	if err := json.NewEncoder(draft).Encode(l); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}

// RemoveLogin forgets the repository's login, and reports whether it had one.
func RemoveLogin(commonDir string) (bool, error) {
	err := os.Remove(loginPath(commonDir))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// TokenFor returns the token if address is the login's own server, and else nothing.
func (l Login) TokenFor(commonDir, address string) string {
	own := l.URL
	if l.Local {
		own, _ = Discover(commonDir) // another program may have its old port by now
	}
	if SameServer(own, address) {
		return l.Token
	}
	return ""
}

// SameServer reports whether two addresses agree in scheme, host, port and path.
func SameServer(a, b string) bool {
	first, errA := parseBase(a)
	second, errB := parseBase(b)
	return errA == nil && errB == nil &&
		first.Scheme == second.Scheme && strings.EqualFold(first.Host, second.Host) && first.EscapedPath() == second.EscapedPath()
}
