package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/decode"
)

// maxDrafts keeps what one generated build file adds short enough to read.
const maxDrafts = 100

// draft is a command that Init proposes.
type draft struct {
	name, title, run     string
	check, writes, admin bool
}

// source is a kind of build file.
type source struct {
	// files are its names, in the order in which its tool tries them.
	files []string
	// prefix tells its commands from those of another source with the same name.
	prefix string
	drafts func(root, text string) ([]draft, error)
}

var sources = []source{
	{[]string{"GNUmakefile", "Makefile", "makefile"}, "make", makeDrafts},
	{[]string{"package.json"}, "js", packageDrafts},
	{[]string{"go.mod"}, "go", goDrafts},
	{[]string{"Cargo.toml"}, "cargo", cargoDrafts},
	{[]string{"pyproject.toml"}, "py", pythonDrafts},
}

// discover returns the commands that root's build files offer, and the files
// that gave any.
func discover(root string) (drafts []draft, files []string, err error) {
	files = []string{}
	owners := map[string]string{}
	for _, s := range sources {
		file, found, err := s.read(root)
		if err != nil {
			return nil, nil, err
		}
		before := len(drafts)
		for _, d := range found {
			// A make target is taken to wrap the tools' own commands of that
			// name. Two languages' tests are two commands.
			if owner := owners[synonym(d.name)]; owner != "" && owner != "make" && owner != s.prefix {
				d.name = s.prefix + "-" + d.name
			}
			if owners[synonym(d.name)] == "" && namePattern.MatchString(d.name) && (d.check || len(drafts)-before < maxDrafts) {
				owners[synonym(d.name)] = s.prefix
				drafts = append(drafts, d)
			}
		}
		if len(drafts) > before {
			files = append(files, file)
		}
	}
	return drafts, files, nil
}

func synonym(name string) string {
	if name == "fmt" {
		return "format"
	}
	return name
}

func (s source) read(root string) (file string, drafts []draft, err error) {
	for _, file := range s.files {
		switch data, err := readFile(filepath.Join(root, file)); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return "", nil, unreadable(file, err)
		case len(data) > MaxSize:
			return "", nil, fault.New(fault.TooLarge, "%s is larger than %d MiB", file, MaxSize>>20).Suggest("Write %s by hand.", FileName)
		default:
			text, err := decode.Text(data)
			if err != nil {
				return "", nil, fault.New(fault.InvalidInput, "%s cannot be read: %v", file, err).Suggest("%s Or write %s by hand.", decode.Remedy, FileName)
			}
			drafts, err := s.drafts(root, text)
			return file, drafts, err
		}
	}
	return "", nil, nil
}

func has(root string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(root, name))
		return err == nil
	})
}

// words matches a name in which one of the alternatives stands between hyphens.
func words(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(^|-)(` + alternatives + `)(-|$)`)
}

// What a target's name says about it.
var (
	// A target with any other character might not be one word to the shell.
	plainTarget = regexp.MustCompile(`^[A-Za-z][\w:./-]*$`)
	separators  = regexp.MustCompile(`[^a-z0-9]+`)

	endlessName = words(`watch|dev|serve|preview|repl|shell|console|interactive`)
	starterName = regexp.MustCompile(`^((start|run|server|storybook|debug|help)(-|$)|(.*-)?up$)`)
	testingName = words(`tests?|lint|check|verify|build`)
	lookingName = words(`check|verify|diff`)
	writerName  = words(`fmt|format|prettier|fix|tidy|gen|generate|codegen|bump|update|upgrade|vendor|clean|release`)
	adminName   = words(`deploy|publish|release|push|install|uninstall|migrate|destroy`)
	checkName   = regexp.MustCompile(`^((run-)?tests?|lint|vet|clippy|check|type-?check|check-types|(fmt|format)-check|check-(fmt|format))$`)
)

// guess drafts a command from a target of a task runner, going by its name. It
// declines one that would never end.
func guess(runner, target string) (d draft, ok bool) {
	name := strings.Trim(separators.ReplaceAllString(strings.ToLower(target), "-"), "-")
	if !plainTarget.MatchString(target) || endlessName.MatchString(name) || starterName.MatchString(name) && !testingName.MatchString(name) {
		return draft{}, false
	}
	return draft{
		name:   name,
		run:    runner + " " + target,
		check:  checkName.MatchString(name),
		writes: writerName.MatchString(name) && !lookingName.MatchString(name),
		admin:  adminName.MatchString(name),
	}, true
}
