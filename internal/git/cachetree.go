package git

import (
	"bytes"
	"os"
	"path"
	"regexp"
	"strconv"
)

// cachedFolder matches a folder in an index's TREE extension: its name, its
// number of entries, and its number of subfolders. See gitformat-index(5).
var cachedFolder = regexp.MustCompile(`^([^\x00]*)\x00(-1|\d+) (\d+)\n`)

// foldersNotStagedIn returns the folders in which nothing was staged since git
// last made a tree of the index. git keeps a folder's tree id until an entry in
// it is set, even to what it was, and a `git status` sets none. No git command
// prints this. An index that cannot be read vouches for no folder.
func foldersNotStagedIn(indexPath string, idSize int) map[string]bool {
	index, _ := os.ReadFile(indexPath)
	rest := treeExtension(index)
	folders := map[string]bool{}
	var read func(parent string)
	read = func(parent string) {
		match := cachedFolder.FindSubmatch(rest)
		if match == nil {
			return
		}
		rest = rest[len(match[0]):]
		folder := path.Join(parent, string(match[1]))
		if string(match[2]) != "-1" {
			folders[folder] = true
			rest = rest[min(idSize, len(rest)):]
		}
		subfolders, _ := strconv.ParseUint(string(match[3]), 10, 16)
		for range subfolders {
			read(folder)
		}
	}
	read(".")
	return folders
}

// treeExtension returns the index from its root folder on, which has no name.
func treeExtension(index []byte) []byte {
	const lengthSize = 4
	for {
		_, after, found := bytes.Cut(index, []byte("TREE"))
		if !found || len(after) <= lengthSize {
			return nil
		}
		if body := after[lengthSize:]; body[0] == 0 && cachedFolder.Match(body) {
			return body
		}
		index = after
	}
}
