package plan

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/git/gittest"
	"github.com/majordomus/majordomus/internal/store"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

func TestAGitFailureDoesNotLandAProofThatTheFileHasLost(t *testing.T) {
	ctx, repo := t.Context(), gittest.New(t)
	repo.Write("README.md", "A till")
	base := repo.Commit("Begin")
	repo.Write("merged.go", "package merged")
	repo.Commit("Merge a part of the work")
	merged := git.DirtyFile{Path: "merged.go", Mode: "100644", Blob: repo.Git("rev-parse", "HEAD:merged.go")}
	unmerged := git.DirtyFile{Path: "unmerged.go", Mode: "100644", Blob: merged.Blob}

	db, err := store.Open(ctx, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	prove := func(executionID string, files ...git.DirtyFile) {
		work := withWork(store.ProvenWork{Issue: "I1", ExecutionID: executionID}, git.Contribution{Base: base, Files: files})
		if err := db.Write(ctx, func(tx *store.Tx) error { return tx.KeepProvenWork(work) }); err != nil {
			t.Fatal(err)
		}
	}
	service := &Service{Store: db, Folder: NewFolder(repo.Dir, Dir)}
	l, err := service.look(ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer l.close()
	issue := &node{Record: &Record{ID: "I1", Kind: Issue, Definition: Definition{EvidenceRequired: []string{defaultToken}}}, status: Verifying}
	inFile := []Evidence{{Covers: defaultToken, Artifact: executionPrefix + "earlier", Proof: &Proof{ExecutionID: "earlier"}}}

	prove("earlier", merged)
	if landing, err := l.landing(ctx, issue, inFile); err != nil || landing.State != Landed {
		t.Fatalf("the earlier proof alone should have landed: %+v, %v", landing, err)
	}

	prove("latest", merged, unmerged)
	if err := os.RemoveAll(filepath.Join(repo.Dir, ".git", "objects")); err != nil {
		t.Fatal(err)
	}
	if landing, err := l.landing(ctx, issue, inFile); err == nil {
		t.Errorf("git cannot look for unmerged.go, and the answer is %+v", landing)
	}
}
