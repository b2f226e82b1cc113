package plan

import (
	"fmt"
	"strings"
	"unicode"
)

// Graph is the output of plan.graph.
type Graph struct {
	// A Mermaid flowchart. An arrow leads from an issue to one that waits for it.
	Mermaid string `json:"mermaid"`
	Problems
} // @name PlanGraph

var fills = map[Status]string{Blocked: "#fee2e2", Ready: "#dbeafe", Active: "#fef3c7", Verifying: "#ede9fe", Done: "#dcfce7", Cancelled: "#e5e7eb"}

func (p *Plan) graph(in Selection) (*Graph, error) {
	issues, err := p.selected(in)
	if err != nil {
		return nil, err
	}
	var chart, arrows strings.Builder
	chart.WriteString("flowchart LR\n")
	// An id may be anything, even a word of Mermaid's, so the boxes are numbered.
	boxes := map[*node]int{}
	box := func(n *node) int {
		if boxes[n] == 0 {
			boxes[n] = len(boxes) + 1
			fmt.Fprintf(&chart, "  n%d[\"%s %s<br/>%s\"]:::%s\n", boxes[n], label(n.ID), n.status, label(n.Title), n.status)
		}
		return boxes[n]
	}
	for _, issue := range issues {
		for _, dependency := range issue.dependencies {
			fmt.Fprintf(&arrows, "  n%d --> n%d\n", box(dependency), box(issue))
		}
		box(issue)
	}
	chart.WriteString(arrows.String())
	for _, status := range issueStatuses {
		fmt.Fprintf(&chart, "  classDef %s fill:%s,color:#111\n", status, fills[status])
	}
	return &Graph{chart.String(), p.problems()}, nil
}

// label writes whatever Mermaid or a browser could act on as an entity.
func label(text string) string {
	var safe strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -.,'/?", r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}
	return safe.String()
}
