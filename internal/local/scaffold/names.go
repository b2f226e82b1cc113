package scaffold

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// nameAll gives each draft a name of its own, and drops those that only repeat another.
func nameAll(drafts []*draft) (named []*draft) {
	needed := map[*draft]bool{}
	for _, d := range drafts {
		for _, need := range d.needs {
			needed[need] = true
		}
	}
	owners := map[string]*draft{}
	taken := func(name string) bool { return owners[synonym(name)] != nil }
	for _, d := range drafts {
		if owner := owners[synonym(d.name)]; owner != nil && !d.scoped && !needed[d] && owner.standsIn(d) {
			owner.takeOver(d)
			continue
		}
		d.name = freeName(taken, d.nameChoices()...)
		owners[synonym(d.name)] = d
		named = append(named, d)
	}
	return named
}

func synonym(name string) string {
	if name == "fmt" {
		return "format"
	}
	return name
}

// packagesFolder says nothing about the package in it.
var packagesFolder = lazyregexp.New(`^(packages|apps|crates|libs|modules|services)/`)

func (d *draft) nameChoices() []string {
	if !d.scoped || (d.dir == "" && !d.check) {
		return []string{d.name, d.kind + "-" + d.name}
	}
	dir := cmp.Or(d.dir, "root")
	full := slug(d.name + "-" + dir)
	return []string{slug(d.name + "-" + packagesFolder.ReplaceAllString(dir, "")), full, d.kind + "-" + full}
}

// freeName returns the first choice that can be had, or else the start of the first with a few digits.
func freeName(taken func(string) bool, choices ...string) string {
	for _, name := range choices {
		if config.IsName(name) && !taken(name) {
			return name
		}
	}
	start := strings.TrimSuffix(fmt.Sprintf("%.35s", choices[0]), "-")
	for try := 0; ; try++ {
		sum := sha256.Sum256(fmt.Append(nil, choices, try))
		if name := fmt.Sprintf("%s-%x", start, sum[:2]); !taken(name) {
			return name
		}
	}
}
