package scaffold

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

const (
	schemaLine = "# yaml-language-server: $schema=" + SchemaFile
	header     = schemaLine + `
# "majordomus verify" runs the checks that lack proof. A pass holds until one of
# the check's inputs changes. "majordomus init --update" adds new packages.
`
	reuse = `
# On Linux a run is watched, and one that reads beyond its inputs is not reused.
# Elsewhere "declared" takes the inputs' word. The merge gate does not.
verify_reuse: declared
gates:
  merge:
    reuse: watched
`
	plan = `
# Only for "majordomus plan": an issue is done once its own validation or tests
# have passed on its work, and that work is on the default branch.
plan: {evidence: strict, done: landed}
`
	starter = `  status:
    title: Show what is not committed
    run: git status --short --branch

  log:
    title: Show the latest commits
    run: git log --oneline -n "$PARAM_COUNT"
    params:
      count: {type: integer, default: 10}
`
	footer = `
  # What else a command can have:
  #
  # release:
  #   title: Tag a release
  #   effect: repository_mutation  # it writes: it takes turns, and its changes are listed
  #   role: admin                  # default: operator
  #   timeout: 10m                 # default: 1h
  #   dir: tools
  #   env: {CHANNEL: stable}
  #   secrets: [DEPLOY_TOKEN]      # from the server's environment, masked in the log
  #   params:
  #     version: {type: string}    # arrives as $PARAM_VERSION
  #   steps:
  #     - {name: bump, run: ./bump.sh}
  #     - {name: tag, run: ./tag.sh}
`
)

const (
	indent = "  "
	// lineWidth is where formatters break a list.
	lineWidth = 80
)

func render(p proposal) string {
	var b strings.Builder
	b.WriteString(header)
	b.WriteString("\n# The commands that must pass before a change counts as verified.\n")
	if verify := checkNames(p.drafts); len(verify) > 0 {
		b.WriteString(renderList("", indent, "verify", verify) + reuse)
	} else {
		b.WriteString("# verify: [test]\n")
	}
	if len(p.shared) > 0 {
		b.WriteString("\n# A change to one of these runs every check again.\n")
		b.WriteString(renderList("", indent, "shared_inputs", p.shared))
	}
	b.WriteString(plan)
	b.WriteString("\ncommands:\n")
	if len(p.drafts) == 0 {
		b.WriteString(starter)
	}
	return b.String() + renderCommands(p.drafts, indent) + footer
}

func checkNames(drafts []*draft) []string {
	return names(slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return !d.verifies() }))
}

func names(drafts []*draft) []string {
	all := make([]string, len(drafts))
	for i, d := range drafts {
		all[i] = d.name
	}
	return all
}

func renderCommands(drafts []*draft, step string) string {
	blocks := make([]string, len(drafts))
	for i, d := range drafts {
		blocks[i] = d.render(step)
	}
	return strings.Join(blocks, "\n")
}

// render writes the command one step in, and its keys two.
func (d *draft) render(step string) string {
	var b strings.Builder
	margin := step + step
	key := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&b, "%s%s: %s\n", margin, name, yamlText(value))
		}
	}
	for line := range strings.Lines(d.note) {
		fmt.Fprintf(&b, "%s# %s\n", step, strings.TrimSpace(line))
	}
	fmt.Fprintf(&b, "%s%s:\n", step, yamlText(d.name))
	key("title", d.title)
	key("run", d.line())
	key("dir", d.dir)
	key("streams", "merged")
	if d.writes {
		key("effect", "repository_mutation")
	}
	if d.admin {
		key("role", "admin")
	}
	if len(d.env) > 0 {
		b.WriteString(margin + "env:\n")
	}
	for _, variable := range d.env {
		b.WriteString(margin + step + variable + "\n")
	}
	b.WriteString(renderList(margin, step, "results", d.report.results))
	b.WriteString(renderList(margin, step, "needs", names(d.directNeeds())))
	b.WriteString(renderList(margin, step, "inputs", d.inputs))
	return b.String()
}

// directNeeds leaves out what another need already needs.
func (d *draft) directNeeds() []*draft {
	implied := map[*draft]bool{}
	for _, need := range d.needs {
		for _, further := range need.needs {
			implied[further] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(d.needs), func(need *draft) bool { return implied[need] })
}

// renderList writes a list on one line if it fits, and nothing for an empty one.
func renderList(margin, step, key string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	quoted := yamlItems(items)
	if line := fmt.Sprintf("%s%s: [%s]", margin, key, strings.Join(quoted, ", ")); len(line) <= lineWidth {
		return line + "\n"
	}
	dash := "\n" + margin + step + "- "
	return margin + key + ":" + dash + strings.Join(quoted, dash) + "\n"
}

var (
	plainText = lazyregexp.New(`^[A-Za-z](:?[\w ./,()'=-])*$`)
	plainItem = lazyregexp.New(`^\.?[A-Za-z][\w./*@-]*$`)
)

// yamlText quotes text unless it is surely safe. YAML knows all of Go's escapes.
func yamlText(text string) string {
	if plainText.MatchString(text) && !strings.Contains(text, ": ") && !strings.HasSuffix(text, " ") && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

// yamlItems is yamlText for the items of a list, where a comma is not safe.
func yamlItems(items []string) []string {
	quoted := slices.Clone(items)
	for i, item := range items {
		if !plainItem.MatchString(item) || strings.EqualFold(item, "null") {
			quoted[i] = strconv.Quote(item)
		}
	}
	return quoted
}
