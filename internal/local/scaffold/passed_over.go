package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// PassedOver is a build file that was not read, or not all of it, or that gave no command, so what it builds may have no check.
type PassedOver struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

var (
	// rootOnlyFiles has, for each tool that is read only at the root, the names of its file.
	rootOnlyFiles = [][]string{makefiles, justfiles, taskfiles, rakefiles, {mavenManifest}, gradleFiles, {pythonManifest}, {"tox.ini", "tox.toml"}}
	unknownFiles  = []string{
		"CMakeLists.txt", "meson.build", "configure.ac", "MODULE.bazel", "WORKSPACE", "build.xml", "build.sbt", "build.zig", "noxfile.py", "setup.py",
		"composer.json", "mix.exs", "deno.json", "Package.swift", "pubspec.yaml", "stack.yaml", "dune-project", "Earthfile", "magefile.go", "*.sln",
	}
)

func unreadable(err error) string {
	firstLine, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Sprintf("it cannot be read: %.200s", firstLine)
}

// notePassedOver adds the build files that nothing came of.
func (p *proposal) notePassedOver(t tree) {
	note := func(file, reason string) {
		isNoted := slices.ContainsFunc(p.passedOver, func(other PassedOver) bool { return other.File == file })
		if !isNoted && !slices.Contains(p.used, file) {
			p.passedOver = append(p.passedOver, PassedOver{file, reason})
		}
	}
	for _, names := range rootOnlyFiles {
		main, atRoot := t.first(names)
		// The root's build takes in its modules.
		hasModules := atRoot && (main == mavenManifest || slices.Contains(gradleFiles, main))
		for _, name := range names {
			for _, dir := range t.projects(name) {
				switch file := path.Join(dir, name); {
				case file == main:
					note(file, "it has no command to add")
				case hasModules:
				case dir == top:
					note(file, main+" comes first")
				default:
					note(file, "such a file is read only at the root")
				}
			}
		}
	}
	for _, dir := range outermost(t.projects(jsManifest)) {
		note(path.Join(dir, jsManifest), "it has no command to add")
	}
	for _, pattern := range unknownFiles {
		for _, file := range t.glob(pattern) {
			if file != "setup.py" || !t.hasFile(pythonManifest) {
				note(file, "init does not know this kind of file")
			}
		}
	}
}
