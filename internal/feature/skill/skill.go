// Package skill turns each SKILL.md of a checkout into a capability, which an
// agent carries out.
package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/command"
)

// Module starts the id of every skill's capability.
const Module = "skill"

// HowToAdd is for a caller who asks for a skill where there is none.
var HowToAdd = fmt.Sprintf("Set `skills.agent` in %s, and put <name>/SKILL.md under one of: %s.", config.FileName, strings.Join(folders, ", "))

// Input is what a caller adds to a skill.
type Input struct {
	Instructions string `json:"instructions,omitempty" jsonschema:"What the agent should do this time, beyond what the skill says."`
}

// Constrain implements capability.Constrainer.
func (Input) Constrain(properties map[string]*jsonschema.Schema) {
	properties["instructions"].ContentMediaType = "text/markdown"
}

// Skills are the skills of one checkout as they are now. They are safe for
// concurrent use.
type Skills struct {
	Server

	root    string
	watcher *config.Watcher
	environ []string

	mu     sync.Mutex
	config *config.Config
	// known holds what was made of each file under that config, by its path.
	known map[string]reading
	// builtIn is issueSkill under that config, where skills are isolated.
	builtIn *capability.Capability
}

// reading is the capability that was made from a file, with the file's state and the time of the read.
type reading struct {
	info       fs.FileInfo
	at         time.Time
	capability *capability.Capability
}

// holds reports whether the file is unchanged since it was read. It is false if the read came
// just after an edit, since a second edit may have kept the same modification time.
func (r reading) holds(info fs.FileInfo) bool {
	const coarsestTick = 2 * time.Second
	return os.SameFile(r.info, info) && r.info.Size() == info.Size() && r.info.Mode() == info.Mode() &&
		r.info.ModTime().Equal(info.ModTime()) && r.at.Sub(info.ModTime()) > coarsestTick
}

// New returns the skills under root, whose agent inherits environ.
func New(root string, watcher *config.Watcher, environ []string) *Skills {
	return &Skills{root: root, watcher: watcher, environ: environ}
}

// Capabilities is the capability.Source of Module. It opens only the files
// that have changed, and looks at none until there is an agent.
func (s *Skills) Capabilities() ([]*capability.Capability, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	current, err := s.watcher.Current()
	if err != nil || current.Skills == nil {
		return nil, err
	}
	if current != s.config {
		s.config, s.known, s.builtIn = current, nil, nil
		if current.Skills.Isolated {
			s.builtIn = s.capability(current, issueSkill, aboutIssueSkill)
		}
	}
	files, problems := find(s.root)
	known := make(map[string]reading, len(files))
	capabilities := make([]*capability.Capability, 0, len(files))
	for _, f := range files {
		r, err := s.read(f)
		if err != nil {
			problems = append(problems, f.problem(err))
			continue
		}
		known[f.path] = r
		capabilities = append(capabilities, r.capability)
	}
	s.known = known
	if s.builtIn != nil && !isTaken(s.builtIn.ID, files, problems) {
		capabilities = append(capabilities, s.builtIn)
	}
	return capabilities, errors.Join(problems...)
}

// isTaken reports whether a skill has an id. A broken one counts, so that the built-in skill never runs in its place.
func isTaken(id string, files []file, problems []error) bool {
	return slices.ContainsFunc(files, func(f file) bool { return f.id() == id }) || slices.ContainsFunc(problems, func(problem error) bool {
		broken, ok := errors.AsType[*capability.Broken](problem)
		return ok && broken.ID == id
	})
}

func (s *Skills) read(f file) (reading, error) {
	if r, ok := s.known[f.path]; ok && r.holds(f.info) {
		return r, nil
	}
	at := time.Now()
	text, err := config.ReadText(s.root, f.path)
	if err != nil {
		return reading{}, err
	}
	return reading{f.info, at, s.capability(s.config, f, readFrontMatter(text))}, nil
}

func (s *Skills) capability(current *config.Config, f file, about frontMatter) *capability.Capability {
	agent := &config.Command{Name: "the agent of " + f.id(), Steps: []config.Step{{Name: f.name, Run: current.Skills.Agent}}}
	d := capability.Descriptor{
		ID:          f.id(),
		Title:       cmp.Or(about.title, f.name),
		Description: cmp.Or(about.description, "Has the agent follow "+f.path+"."),
		Effect:      execution.RepositoryMutation,
		Role:        auth.Operator,
		Kind:        capability.Process,
	}
	if current.Skills.Isolated {
		return s.onBranch(d, current, f, agent)
	}
	made := capability.New(d, func(ctx context.Context, call capability.Call, input Input) (*command.Output, error) {
		// Read anew, so that the agent gets the text that the run's stamp covers.
		text, err := config.ReadText(s.root, f.path)
		if err != nil {
			return nil, err
		}
		runner := command.Runner{
			Root: s.root, Config: current, Environ: s.environ, CallbackEnv: call.ChildEnv(),
			Stdin: prompt(f.name, f.folderIn(s.root), text, input.Instructions),
		}
		return runner.Run(ctx, call, agent, nil)
	})
	made.Timeout, made.Steps = current.Skills.Timeout, command.Steps(current, agent)
	return made
}

func prompt(name, folder, text, instructions string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Carry out the skill %q in the repository that is your working directory. Nobody can answer questions during this run.\n", name)
	if folder != "" {
		fmt.Fprintf(&b, "The skill's own files, such as scripts and references, are in its folder: %s\n", folder)
	}
	fmt.Fprintf(&b, "\n<skill>\n%s\n</skill>\n", strings.Trim(text, "\n"))
	if strings.TrimSpace(instructions) != "" {
		fmt.Fprintf(&b, "\nThe caller's instructions for this run:\n\n<instructions>\n%s\n</instructions>\n", instructions)
	}
	return b.String()
}
