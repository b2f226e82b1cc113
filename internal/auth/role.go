// Package auth says who is calling and what they may do.
package auth

import "slices"

// Role is a level of trust. Each role may do all that the ones below it may, but an operator is no worker.
type Role string // @name Role

// The roles, from least to most.
const (
	Viewer   Role = "viewer"
	Reporter Role = "reporter"
	Worker   Role = "worker"
	Operator Role = "operator"
	Admin    Role = "admin"
)

// Roles lists every role, from least to most.
var Roles = []Role{Viewer, Reporter, Worker, Operator, Admin}

// Covers reports whether r may do what needs the role least.
func (r Role) Covers(least Role) bool {
	if r == Operator && least == Worker {
		return false
	}
	rank := slices.Index(Roles, r)
	return rank >= 0 && rank >= slices.Index(Roles, least)
}
