package auth

import (
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// Trust, ownership and idempotency all go by an actor's name. These prefixes keep
// the names of people and of the server apart from those of tokens, which cannot have them.
const (
	PersonPrefix = "@"
	serverPrefix = "server:"
)

// ServerIssuer is the issuer of the server's own acts.
const ServerIssuer = "majordomus"

// What the server does by itself.
const (
	ActSync     = "sync"
	ActImport   = "import"
	ActSchedule = "schedule"
	ActPush     = "push"
	ActLanding  = "landing"
)

// Server returns the caller of one of the server's own acts.
func Server(act string, role Role) Caller {
	return Caller{Actor: execution.Actor{Kind: execution.ViaHTTP, Name: serverPrefix + act, Issuer: ServerIssuer, Subject: act}, Role: role}
}

var plainName = lazyregexp.New(`^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$`)

// IsPlainName reports whether a token or a CI job may have a name.
func IsPlainName(name string) bool { return plainName.MatchString(name) }

// IsReservedName reports whether only a sign-in or the server itself can have a name.
func IsReservedName(name string) bool {
	return strings.HasPrefix(name, PersonPrefix) || strings.HasPrefix(strings.ToLower(name), serverPrefix)
}

// Party returns who answers for a call: the person whose token it is, or else its actor.
func (c Caller) Party() string {
	if c.Person != "" {
		return c.Person
	}
	return c.Actor.Name
}
