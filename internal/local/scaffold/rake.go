package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

var (
	rakefiles = []string{"rakefile", "Rakefile", "rakefile.rb", "Rakefile.rb"}

	rakeNamespace   = lazyregexp.New(`^namespace[ (]+[:"']([\w:-]+)`)
	rakeDescription = lazyregexp.New(`^desc[ (]+["'](.*)["']`)
	rakeTask        = lazyregexp.New(`^(?:multi)?task[ (]+[:"']?(\w(?:[\w:-]*\w)?)([^#{]*)`)
	// rakeLibraryTask is one that a library defines, under a name of its own unless it is given one.
	rakeLibraryTask = lazyregexp.New(`^(Rake::TestTask|Minitest::TestTask|RSpec::Core::RakeTask|RuboCop::RakeTask)\.(?:new|create)(?:[ (]+[:"'](\w(?:[\w:-]*\w)?))?`)
	rakeLibraryName = map[string]string{"RSpec::Core::RakeTask": "spec", "RuboCop::RakeTask": "rubocop"}
	rakeName        = lazyregexp.New(`\w(?:[\w:-]*\w)?`)
	rakeShell       = lazyregexp.New(`^(?:sh|system|exec)[ (]+["'](.*)["']`)
	rakeCall        = lazyregexp.New(`^rake ([^-].*)`)
)

func findRake(t tree) ([]*draft, error) {
	file, ok := t.first(rakefiles)
	if !ok {
		return nil, nil
	}
	text, err := t.read(file)
	r := runner{command: "rake", calls: rakeCall, targets: rakeTargets(text)}
	if t.hasFile("Gemfile") {
		r.command = "bundle exec rake"
	}
	if strings.Contains(text, "Rails.application.load_tasks") {
		for _, name := range t.existing(top, "test", "spec") {
			r.targets = append(r.targets, &target{name: name, check: true})
		}
	}
	return from(file, r.drafts()), err
}

// rakeTargets goes by indentation for where a namespace or a task ends. As in `rake -T`, a task needs a description.
func rakeTargets(text string) (targets []*target) {
	type namespace struct {
		prefix string
		depth  int
	}
	open := []namespace{{depth: -1}}
	current, currentDepth, title := &target{}, 0, ""
	for line := range strings.Lines(text) {
		code := strings.TrimSpace(line)
		if code == "" || code[0] == '#' {
			continue
		}
		depth := strings.Index(line, code)
		open = slices.DeleteFunc(open, func(n namespace) bool { return n.depth >= depth })
		prefix := open[len(open)-1].prefix
		add := func(one *target) {
			current, currentDepth, title = one, depth, ""
			targets = append(targets, one)
		}
		if found := rakeNamespace.FindStringSubmatch(code); found != nil {
			open = append(open, namespace{prefix + found[1] + ":", depth})
		} else if found := rakeDescription.FindStringSubmatch(code); found != nil {
			title = found[1]
		} else if found := rakeLibraryTask.FindStringSubmatch(code); found != nil {
			name := prefix + cmp.Or(found[2], rakeLibraryName[found[1]], "test")
			add(&target{name: name, title: title, check: name == rakeLibraryName[found[1]]})
		} else if found := rakeTask.FindStringSubmatch(code); found != nil {
			name := prefix + found[1]
			hidden := name == "default" || title == "" && !checkName.MatchString(slug(name))
			add(&target{name: name, title: title, hidden: hidden, needs: rakeName.FindAllString(found[2], -1)})
		} else if found := rakeShell.FindStringSubmatch(code); found != nil && depth > currentDepth {
			current.script = append(current.script, readScript(found[1])...)
		} else if depth <= currentDepth {
			current = &target{}
		}
	}
	return targets
}
