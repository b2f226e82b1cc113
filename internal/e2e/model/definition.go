package model

import (
	"fmt"
	"slices"
	"strings"
)

// definition is one version of the command unit. Its lists of files are words.
type definition struct {
	inputs string
	// reads are the files that its result depends on. With none, it is `run: "true"`.
	reads string
	// caches says that it does not open web again while its checkout's cache has that text.
	caches bool
}

var definitions = []definition{
	{inputs: "api", reads: "api"},
	{inputs: "api web", reads: "api web"},
	{inputs: "api web", reads: "api web", caches: true},
	{inputs: "api", reads: "api web"},
	{inputs: "api", reads: "api web", caches: true},
	{inputs: "api", reads: "api web", caches: true},
	{inputs: "api"},
}

// text declares the command. A file $STAGE/cache stands for a cache that has web as it is now.
func (d definition) text() string {
	run := "true"
	if d.reads != "" {
		run = `result=0; for file in ` + d.reads + `; do grep -q ^ok "$file" || result=1; done; [ ! -e "$STAGE/flaky" ] && exit $result`
	}
	if d.caches {
		run = `web=web; [ ! -e "$STAGE/cache" ] || web=$STAGE/cache; ` + strings.Replace(run, "web", `"$web"`, 1)
	}
	return fmt.Sprintf("  %s:\n    inputs: [%s]\n    run: %q", Unit, strings.ReplaceAll(d.inputs, " ", ", "), run)
}

// passesOn is the true result.
func (d definition) passesOn(c Content) bool { return c.passes(strings.Fields(d.reads)) }

// missesWeb reports whether it depends on a file outside its inputs.
func (d definition) missesWeb() bool {
	return strings.Contains(d.reads, "web") && !strings.Contains(d.inputs, "web")
}

// matches reports whether its inputs match any file, without which nothing carries and nothing is watched.
func (d definition) matches(c Content) bool {
	return slices.ContainsFunc(strings.Fields(d.inputs), func(path string) bool { return c[path] != "" })
}

func (d definition) sameInputs(a, b Content) bool {
	return d.matches(a) && !slices.ContainsFunc(strings.Fields(d.inputs), func(path string) bool { return a[path] != b[path] })
}
