package scaffold

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/glob"
)

// Addition is what is new under one key, such as commands.test-api.inputs.
type Addition struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

// Update adds new packages to the majordomus.yaml in root, and new dependencies to the checks that it has.
// It changes and removes nothing.
func Update(ctx context.Context, root string, schema []byte) (Result, error) {
	u, file, err := beginUpdate(ctx, root)
	if err != nil {
		return Result{}, err
	}
	found, err := discover(u.tree)
	if err != nil {
		return Result{}, err
	}
	u.add(found)

	text := u.document.String()
	updated, err := config.Parse([]byte(text))
	if err != nil {
		return Result{}, fault.New(fault.Refused, "%s was left as it is, since it would not parse with the additions: %v", config.FileName, err).
			Suggest("Move it away, run init, and copy what you need from the new file.")
	}
	if text != u.document.text {
		if err := replace(file, text, 0o666); err != nil {
			return Result{}, cannotWrite(file, err)
		}
	}
	result := describe(filepath.Join(root, config.FileName), updated)
	result.Sources, result.Added, result.ByHand, result.Gone = found.sources(), u.added, u.byHand, u.gone()
	if strings.Contains(text, schemaLine) {
		result.Schema, err = writeSchema(root, schema)
	}
	return result, err
}

type update struct {
	tree
	current  *config.Config
	document *document
	// declined has the names and patterns that are commented out.
	declined map[string]bool

	added, byHand []Addition
}

// beginUpdate also returns the file to write, which is a symbolic link's target.
func beginUpdate(ctx context.Context, root string) (u *update, file string, err error) {
	u = &update{}
	if u.current, err = config.Load(root); err != nil {
		return nil, "", err
	}
	if file, err = filepath.EvalSymlinks(filepath.Join(root, config.FileName)); err != nil {
		return nil, "", fault.New(fault.NotFound, "there is no %s to update", config.FileName).Suggest("`majordomus init` writes a first one.")
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, "", err
	}
	if !utf8.Valid(data) {
		return nil, "", fault.New(fault.Refused, "%s is not UTF-8, so nothing can be added to it", config.FileName).Suggest("Save it as UTF-8.")
	}
	if u.document, err = readDocument(string(data)); err != nil {
		return nil, "", broken(config.FileName, err)
	}
	u.declined = u.document.commentedOut()
	u.tree, err = readTree(ctx, root)
	return u, file, err
}

func (u *update) add(found proposal) {
	declared := u.match(found.drafts)
	wanted := u.wanted(found.drafts, declared)
	fresh := slices.DeleteFunc(slices.Clone(found.drafts), func(d *draft) bool { return !wanted[d] || declared[d] != nil })
	u.rename(found.drafts, declared)
	for _, d := range found.drafts {
		d.needs = slices.DeleteFunc(d.needs, func(need *draft) bool { return !wanted[need] })
	}

	shared := u.missingShared(found.shared)
	own := u.stillShared(found.own, slices.Concat(u.current.SharedInputs, asPatterns(shared)), wanted)
	for _, d := range fresh {
		d.takeIn(found.own)
	}

	// If the new commands cannot be added, the other additions would name commands that are not there.
	if len(fresh) > 0 && !u.note("commands", names(fresh), u.document.addCommands(fresh)) {
		return
	}
	u.addToList(u.document.root, "", "verify", checkNames(fresh))
	u.addToCommands(declared, own)
	for _, workflow := range own {
		if !u.leftByHand(workflow.file) {
			shared = append(shared, "!"+workflow.file)
		}
	}
	u.addToList(u.document.root, "", "shared_inputs", append(shared, u.noLongerOwn(found.own)...))
}

func (u *update) addToCommands(declared map[*draft]*config.Command, own []ownWorkflow) {
	drafts := map[string]*draft{}
	for d, command := range declared {
		drafts[command.Name] = d
	}
	_, commands := member(u.document.root, "commands")
	for i := range u.current.Commands {
		command := &u.current.Commands[i]
		if len(command.Inputs) == 0 {
			continue
		}
		d := drafts[command.Name]
		var needs, inputs []string
		if d != nil && d.scoped {
			needs, inputs = u.missingNeeds(d, command), u.missingInputs(d, command)
		}
		_, node := member(commands, command.Name)
		u.addToList(node, "commands."+command.Name+".", "needs", needs)
		u.addToList(node, "commands."+command.Name+".", "inputs", append(inputs, missingWorkflows(own, command, d)...))
	}
}

func (u *update) addToList(mapping *yaml.Node, prefix, key string, items []string) {
	if len(items) > 0 {
		u.note(prefix+key, items, u.document.addToList(mapping, key, items))
	}
}

func (u *update) leftByHand(value string) bool {
	return slices.ContainsFunc(u.byHand, func(a Addition) bool { return slices.Contains(a.Values, value) })
}

func (u *update) note(key string, values []string, done bool) bool {
	if done {
		u.added = append(u.added, Addition{key, values})
	} else {
		u.byHand = append(u.byHand, Addition{key, values})
	}
	return done
}

// match finds the declared command that stands for each draft, though people have renamed or reworded it.
func (u *update) match(drafts []*draft) map[*draft]*config.Command {
	declared, claimed := map[*draft]*config.Command{}, map[*config.Command]bool{}
	sameDir := func(d *draft, c *config.Command) bool { return workingDir(path.Clean(c.Dir)) == d.dir }
	for _, same := range []func(*draft, *config.Command) bool{
		func(d *draft, c *config.Command) bool { return sameDir(d, c) && d.isRunBy(c.Steps[0].Run.String()) },
		func(d *draft, c *config.Command) bool { return c.Name == d.name && (sameDir(d, c) || c.Dir == "") },
		func(d *draft, c *config.Command) bool {
			return d.check && d.dir != "" && sameDir(d, c) && u.isCheck(c.Name)
		},
	} {
		for _, d := range drafts {
			for i := range u.current.Commands {
				if c := &u.current.Commands[i]; declared[d] == nil && !claimed[c] && same(d, c) {
					declared[d], claimed[c] = c, true
				}
			}
		}
	}
	return declared
}

func (u *update) isCheck(name string) bool {
	return slices.ContainsFunc(u.current.Verify, func(check string) bool { return check == name || strings.HasPrefix(check, name+"@") })
}

// wanted is what is declared, and each package's check with its needs, less what people have commented out.
func (u *update) wanted(drafts []*draft, declared map[*draft]*config.Command) map[*draft]bool {
	wanted := map[*draft]bool{}
	var want func(*draft)
	want = func(d *draft) {
		if wanted[d] || (declared[d] == nil && u.declined[d.name]) {
			return
		}
		wanted[d] = true
		if command := declared[d]; d.scoped && (command == nil || len(command.Inputs) > 0) {
			for _, need := range d.needs {
				want(need)
			}
		}
	}
	for _, d := range drafts {
		if declared[d] != nil || (d.scoped && d.verifies()) {
			want(d)
		}
	}
	return wanted
}

// rename gives drafts the names that the file has for them, and new ones names that it lacks.
func (u *update) rename(drafts []*draft, declared map[*draft]*config.Command) {
	given := map[string]bool{}
	taken := func(name string) bool { return given[name] || u.current.Command(name) != nil }
	for _, d := range drafts {
		if command := declared[d]; command != nil {
			d.name = command.Name
		} else {
			d.name = freeName(taken, d.name, d.kind+"-"+d.name, slug(d.name+"-"+path.Dir(d.dir)))
		}
		given[d.name] = true
	}
}

func (u *update) missingShared(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool {
		return u.declined[file] || slices.ContainsFunc(u.current.SharedInputs, func(p glob.Pattern) bool {
			return p.Covers(file) || inside(file, p.Entry)
		})
	})
}

func (u *update) missingNeeds(d *draft, command *config.Command) []string {
	has := u.current.NeedsOf(command.Name)
	return slices.DeleteFunc(names(d.directNeeds()), func(name string) bool {
		closesRing := slices.Contains(u.current.NeedsOf(name), command)
		return closesRing || slices.Contains(has, u.current.Command(name)) || u.declined[name]
	})
}

// missingInputs returns the draft's patterns of which the command's inputs cover no file, so a pattern that people
// have narrowed stays as it is. No "!" pattern is added, since it could void what they wrote.
func (u *update) missingInputs(d *draft, command *config.Command) (missing []string) {
	proposed := asPatterns(d.inputs)
	for i, pattern := range proposed {
		if pattern.LeavesOut || u.declined[pattern.Entry] {
			continue
		}
		candidates := u.below(pattern.Entry)
		if len(candidates) == 0 {
			candidates = u.paths
		}
		// A later pattern's files, such as every package's manifest, say nothing about this one.
		brings := func(file string) bool {
			return pattern.Covers(file) && !slices.ContainsFunc(proposed[i+1:], func(later glob.Pattern) bool { return later.Covers(file) })
		}
		has := func(file string) bool {
			return brings(file) && (selects(command.Inputs, file) || selects(u.current.SharedInputs, file))
		}
		if slices.ContainsFunc(candidates, brings) && !slices.ContainsFunc(candidates, has) {
			missing = append(missing, pattern.Entry)
		}
	}
	return missing
}

func (u *update) gone() (commands []string) {
	for _, command := range u.current.Commands {
		if !u.onDisk(command.Dir) {
			commands = append(commands, command.Name)
		}
	}
	return commands
}
