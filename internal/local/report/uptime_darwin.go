package report

import "golang.org/x/sys/unix"

const sinceBoot = unix.CLOCK_MONOTONIC

func bootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid") // absent in a strict sandbox
	return id
}
