package client_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/majordomus/majordomus/internal/client"
)

func announce(t *testing.T, dir, url string) (withdraw func()) {
	t.Helper()
	withdraw, err := client.Announce(dir, url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(withdraw)
	return withdraw
}

func wantFound(t *testing.T, dir, want string) {
	t.Helper()
	if got, ok := client.Discover(dir); got != want || ok != (want != "") {
		t.Fatalf("found %q (%t), want %q", got, ok, want)
	}
}

func TestASecondServerLeavesTheFirstItsPlace(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	wantFound(t, dir, "")
	first := announce(t, dir, "first")
	second := announce(t, dir, "second")
	wantFound(t, dir, "first")
	second()
	wantFound(t, dir, "first")
	first()
	wantFound(t, dir, "")

	announce(t, dir, "third")
	first()
	wantFound(t, dir, "third")
}

func TestADeadServersAddressIsIgnoredAndReplaced(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	announce(t, dir, "gone")()
	if err := os.WriteFile(filepath.Join(dir, "majordomus", "url"), []byte("a dead one\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantFound(t, dir, "")
	announce(t, dir, "live")
	wantFound(t, dir, "live")
}

func TestLookingNeverGetsInAStartingServersWay(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var lookers sync.WaitGroup
	t.Cleanup(lookers.Wait)
	lookers.Go(func() {
		for t.Context().Err() == nil {
			if url, ok := client.Discover(dir); ok && url != "whole" {
				t.Errorf("found %q", url)
			}
		}
	})
	for range 200 {
		withdraw := announce(t, dir, "whole")
		wantFound(t, dir, "whole")
		withdraw()
	}
}
