package record

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/renameio/v2"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRoot(t *testing.T) *os.Root {
	t.Helper()
	root, err := os.OpenRoot(t.TempDir())
	must(t, err)
	t.Cleanup(func() { _ = root.Close() })
	return root
}

func TestAReplacedRecordKeepsItsPermissions(t *testing.T) {
	root := newRoot(t)
	must(t, put(root, File{Path: "issues/A.yaml", Content: []byte("old")}))
	must(t, root.Chmod("issues/A.yaml", 0o660))
	must(t, put(root, File{Path: "issues/A.yaml", Content: []byte("new")}))

	info, err := root.Stat("issues/A.yaml")
	must(t, err)
	if content, _ := root.ReadFile("issues/A.yaml"); string(content) != "new" || info.Mode() != 0o660 {
		t.Errorf("got %q with mode %v", content, info.Mode())
	}
}

func TestNoDraftOutlastsTheNextWrite(t *testing.T) {
	root := newRoot(t)
	must(t, root.MkdirAll("issues/folder.yaml", 0o700))
	must(t, root.WriteFile("issues/.A.yaml.swp", nil, 0o600))
	issues := filepath.Join(root.Name(), "issues")
	crashed, err := renameio.TempFile(issues, filepath.Join(issues, "B.yaml"))
	must(t, err)
	must(t, crashed.Close())

	must(t, put(root, File{Path: "issues/A.yaml"}))
	if put(root, File{Path: "issues/folder.yaml"}) == nil {
		t.Error("a folder was replaced")
	}

	left, err := fs.Glob(root.FS(), "issues/*")
	if want := []string{"issues/.A.yaml.swp", "issues/A.yaml", "issues/folder.yaml"}; !slices.Equal(left, want) || err != nil {
		t.Errorf("got %q, %v; want %q", left, err, want)
	}
}

func TestNoLinkLeadsAWriteOutOfTheCheckout(t *testing.T) {
	root, outside := newRoot(t), t.TempDir()
	must(t, root.Symlink(outside, "issues"))
	must(t, root.Symlink(filepath.Join(outside, "project.yaml"), "project.yaml"))

	if put(root, File{Path: "issues/A.yaml"}) == nil {
		t.Error("a folder outside was accepted")
	}
	must(t, put(root, File{Path: "project.yaml"}))
	if written, _ := os.ReadDir(outside); len(written) > 0 {
		t.Errorf("%v was written outside", written)
	}
}
