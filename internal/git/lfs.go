package git

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// pointerSizeLimit and pointerStart are from Git LFS's specification.
const (
	pointerSizeLimit = 1024
	pointerStart     = "version https://git-lfs.github.com/spec/"
)

func attributeFiles(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return path.Base(name) != ".gitattributes" })
}

// lfsPointers returns the files, also of nested repositories, that hold an LFS pointer in place of their content.
func (s *snapshot) lfsPointers(ctx context.Context) (pointers []string, _ error) {
	files, err := s.lfsFiles(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range files {
		if _, known := s.known.Files[name]; !known && isPointer(filepath.Join(s.loc.Root, name)) {
			pointers = append(pointers, name)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(s.inner)) {
		inner, err := s.inner[folder].lfsPointers(ctx)
		if err != nil {
			return nil, &nestedError{folder, err}
		}
		for _, name := range inner {
			pointers = append(pointers, folder+"/"+name)
		}
	}
	return pointers, nil
}

// lfsFiles returns the tracked files that belong to LFS. git is asked only if some attribute names it.
func (s *snapshot) lfsFiles(ctx context.Context) ([]string, error) {
	attributes := s.attributes()
	if !strings.Contains(attributes, "filter=lfs") {
		return nil, nil
	}
	return s.index.lfsFiles.get(attributes, func() (files []string, _ error) {
		out, err := s.git().withRecords(s.index.paths).run(ctx, "check-attr", "-z", "--stdin", "filter")
		for answer := range slices.Chunk(out.records(), 3) { // path, attribute, value
			if len(answer) == 3 && answer[2] == "lfs" {
				files = append(files, strings.Clone(answer[0]))
			}
		}
		return files, err
	})
}

// attributes joins the repository's attribute files, each after its name.
func (s *snapshot) attributes() string {
	files := []string{filepath.Join(s.loc.CommonDir, "info", "attributes")}
	for _, name := range slices.Concat(s.index.attributeFiles, attributeFiles(s.status.paths())) {
		files = append(files, filepath.Join(s.loc.Root, name))
	}
	var all strings.Builder
	for _, file := range files {
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			text, _ := os.ReadFile(file) // git passes over one that it cannot read, too
			all.WriteString(file + "\x00" + string(text) + "\x00")
		}
	}
	return all.String()
}

func isPointer(file string) bool {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() >= pointerSizeLimit {
		return false
	}
	text, _ := os.ReadFile(file)
	return bytes.HasPrefix(text, []byte(pointerStart))
}
