package scaffold

import (
	"path"
	"slices"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/text/glob"
)

// stillShared returns the workflows that are shared only because their folder is, and whose package has a check in the file.
func (u *update) stillShared(own []ownWorkflow, shared []glob.Pattern, wanted map[*draft]bool) []ownWorkflow {
	return slices.DeleteFunc(slices.Clone(own), func(w ownWorkflow) bool {
		covering := slices.DeleteFunc(slices.Clone(shared), func(p glob.Pattern) bool { return !p.Covers(w.file) })
		byFolder := slices.Equal(covering, []glob.Pattern{{Entry: path.Dir(w.file)}})
		hasCheck := slices.ContainsFunc(w.checks, func(d *draft) bool { return wanted[d] })
		return !byFolder || !hasCheck || u.declined["!"+w.file]
	})
}

// missingWorkflows returns the workflows of a command's package that its inputs lack. People's own commands in that folder need them too.
func missingWorkflows(own []ownWorkflow, command *config.Command, stands *draft) (missing []string) {
	for _, w := range own {
		belongs := path.Clean(command.Dir) == w.dir || slices.Contains(w.checks, stands)
		if belongs && !selects(command.Inputs, w.file) {
			missing = append(missing, w.file)
		}
	}
	return missing
}

// noLongerOwn returns the workflows that were given to a package, and have since come to bear on more.
func (u *update) noLongerOwn(own []ownWorkflow) (files []string) {
	for _, pattern := range u.current.SharedInputs {
		file := pattern.Entry
		if !workflowFile.MatchString(file) || !u.hasFile(file) || selects(u.current.SharedInputs, file) || u.declined[file] {
			continue
		}
		wasGiven := slices.ContainsFunc(u.current.Commands, func(c config.Command) bool { return slices.Contains(c.Inputs, glob.Pattern{Entry: file}) })
		if wasGiven && !slices.ContainsFunc(own, func(w ownWorkflow) bool { return w.file == file }) {
			files = append(files, file)
		}
	}
	return files
}
