package process

import (
	"slices"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB in <sys/proc.h>.
const zombie = 5

// hasMembers reports whether a group may hold a live process besides its leader.
func hasMembers(group int) bool {
	members, err := unix.SysctlKinfoProcSlice("kern.proc.pgrp", group)
	return err != nil || slices.ContainsFunc(members, func(member unix.KinfoProc) bool {
		return int(member.Proc.P_pid) != group && member.Proc.P_stat != zombie
	})
}
