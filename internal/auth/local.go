package auth

import (
	"cmp"
	"os"
	"os/user"
)

// LocalUser returns the name of the user who runs this process.
func LocalUser() string {
	if current, err := user.Current(); err == nil && current.Username != "" {
		return current.Username
	}
	return cmp.Or(os.Getenv("USER"), "unknown")
}
