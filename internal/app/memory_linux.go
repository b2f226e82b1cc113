package app

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// unmapProgram lets go of the pages of the program's own file. Most were only
// touched as libraries started up, and the kernel maps the others again on use.
func unmapProgram() {
	program, err := os.Executable()
	mappings, mapsErr := os.ReadFile("/proc/self/smaps")
	if err != nil || mapsErr != nil {
		return
	}
	var from, to uintptr
	for line := range strings.Lines(string(mappings)) {
		var access string
		switch {
		case strings.HasSuffix(line, " "+program+"\n"):
			if _, err := fmt.Sscanf(line, "%x-%x %s", &from, &to, &access); err != nil || strings.Contains(access, "w") {
				from = to
			}
		case strings.HasPrefix(line, "Anonymous:"):
			// Pages that the loader or a debugger has written to cannot be read again from the file.
			if from < to && strings.Fields(line)[1] == "0" {
				_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_DONTNEED) // it is only advice
			}
			from = to
		}
	}
}
