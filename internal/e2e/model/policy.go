package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// PolicyFile is the configuration's path.
const PolicyFile = "majordomus.yaml"

// The commands. All has the server run Test. Unit alone has inputs, and Idle is something to run beside it.
const (
	Test = "test"
	All  = "all"
	Unit = "unit"
	Idle = "idle"
)

// declarations need the folder $STAGE. Its scripts `before` and `after` are what
// happens while test runs, and a file `flaky` there fails it on any content.
const declarations = `
commands:
  test:
    params: {only: {default: api web}}
    run: |
      sh -e "$STAGE/before" || exit 9
      result=0
      for file in $PARAM_ONLY; do grep -q ^ok $file || result=1; done
      if [ -e "$STAGE/flaky" ]; then result=1; fi
      sh -e "$STAGE/after" || exit 9
      exit $result
  all:
    run: majordomus run test
  idle:
    run: "true"
`

// merge is the name of the one gate.
const merge = "merge"

// policy is what a readable configuration says.
type policy struct {
	verify     []string
	unit       definition
	top, merge gate
}

func (p policy) String() string {
	return fmt.Sprintf("verify %v, unit %+v, top %+v, merge %+v", p.verify, p.unit, p.top, p.merge)
}

func (p policy) text() string {
	lines := []string{declarations + p.unit.text()}
	add := func(given bool, format string, args ...any) {
		if given {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	add(p.verify != nil, "verify: [%s]", strings.Join(p.verify, ", "))
	add(p.top.trust != nil, "verify_trust: [%s]", strings.Join(p.top.trust, ", "))
	add(p.top.reuse != "", "verify_reuse: %s", p.top.reuse)
	add(true, "gates:\n  %s:\n    verify: [%s]", merge, Unit)
	add(p.merge.trust != nil, "    trust: [%s]", strings.Join(p.merge.trust, ", "))
	add(p.merge.reuse != "", "    reuse: %s", p.merge.reuse)
	add(p.merge.servedOnly, "    definitions: served")
	add(p.merge.expires, "    max_age: 12h")
	add(p.merge.refusesFlaky, "    flaky: refuse")
	return strings.Join(lines, "\n") + "\n"
}

// day is longer than max_age, which is longer than all else in a history.
const day = 24 * time.Hour

// gate is the kind of proof that a question asks for. With no trust, everyone's runs count.
type gate struct {
	trust                             []string
	reuse                             string
	servedOnly, expires, refusesFlaky bool
}

// The values of reuse.
const (
	reuseWatched  = "watched"
	reuseDeclared = "declared"
	reuseExact    = "exact"
)

// gate returns the named one with its defaults filled in, or with no name the top-level one.
func (p policy) gate(name string) gate {
	g := p.merge
	if name == "" {
		g = p.top
	}
	if g.trust == nil {
		g.trust = p.top.trust
	}
	g.reuse = cmp.Or(g.reuse, p.top.reuse, reuseWatched)
	return g
}

func (g gate) trusts(r *Run) bool {
	source := "reported"
	if r.OnServer {
		source = "server"
	}
	return g.trust == nil || slices.Contains(g.trust, source) || slices.Contains(g.trust, r.Token)
}

var (
	verifyLists     = [][]string{nil, nil, {Test}, {Test}, {Test}, {Test + "@linux"}, {Test, All}}
	unitVerifyLists = [][]string{{Unit}, {Unit}, {Unit}, {Unit}, {Unit + "@linux"}, {Unit, Test}}
	trustLists      = [][]string{nil, nil, {"ci"}, {"ci", "server"}, {"ann", "ci"}, {"reported"}}
	reuses          = []string{"", "", "", reuseWatched, reuseDeclared, reuseDeclared, reuseExact}
	// unreadable has a file that is missing, blank, no YAML, and wrong in one key.
	unreadable = []string{"", "\n", "commands: [", declarations + "verify_trust:\n"}
)

func (h *history) newPolicy() policy {
	p := policy{verify: pick(h, verifyLists...), unit: definitions[0], top: gate{trust: pick(h, trustLists...)}}
	p.merge = gate{trust: pick(h, trustLists...), expires: h.oneIn(2), refusesFlaky: h.oneIn(3)}
	if h.theme == carrying {
		p.verify, p.unit = pick(h, unitVerifyLists...), pick(h, definitions...)
		p.top.reuse, p.merge.reuse, p.merge.servedOnly = pick(h, reuses...), pick(h, reuses...), !h.oneIn(3)
	}
	h.policies[p.text()] = p
	return p
}
