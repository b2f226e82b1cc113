package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// hasMembers reports whether a group may hold a live process besides its leader.
func hasMembers(group int) bool {
	entries, err := os.ReadDir("/proc")
	if err != nil || len(entries) == 0 {
		return true
	}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == group {
			continue
		}
		if id, err := syscall.Getpgid(pid); err == nil && id == group && alive(entry.Name()) {
			return true
		}
	}
	return false
}

// alive leaves out zombies, which stay for ever in a container with no init.
func alive(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	// The state follows the program's name, which is in brackets and may itself hold brackets.
	return err == nil && !bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
}
