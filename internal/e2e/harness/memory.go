package harness

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// PeakMegabytes returns the most memory that the server has held. Without
// /proc, as on macOS, it returns what the server holds now.
func (s *Server) PeakMegabytes() int { return s.megabytes("VmHWM:") }

// Megabytes returns the server's resident memory.
func (s *Server) Megabytes() int { return s.megabytes("VmRSS:") }

// OwnMegabytes leaves out the pages of the program's file, which the system
// shares and reclaims, and maps more of when they are in its cache.
func (s *Server) OwnMegabytes() int { return s.megabytes("RssAnon:") }

func (s *Server) megabytes(field string) int {
	s.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.PID))
	_, peak, _ := strings.Cut(string(status), field)
	if err != nil {
		status, err = exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(s.PID)).Output()
		s.must(err)
		peak = string(status)
	}
	var kilobytes int
	_, err = fmt.Sscan(peak, &kilobytes)
	s.must(err)
	return kilobytes * 1024 / 1e6
}
