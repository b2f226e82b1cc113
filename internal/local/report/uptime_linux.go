package report

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

const sinceBoot = unix.CLOCK_BOOTTIME

func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // absent without /proc
	return strings.TrimSpace(string(id))
}
