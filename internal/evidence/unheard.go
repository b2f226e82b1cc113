package evidence

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/execution"
)

// A failure whose report still waits on a disk is unheard. The caller who knows
// of one sends its marks with each question, and the judge lets it stand.

// maxMarks keeps the marks within a header that any proxy passes.
const maxMarks = 400

// markOfAll stands for more failures than can be named.
const markOfAll = "*"

const unheardRemedy = "Send it with `majordomus exec --flush`, and ask again."

// Marks returns those of the failures and undeclared reads among runs that the server has not heard of.
func Marks(runs []execution.Execution) (marks []string) {
	for _, x := range runs {
		run := verdictOf(x)
		// What it read would keep the server's passes from carrying, once that has heard of it.
		if run.Remembered != "" {
			marks = append(marks, mark(run.InputsDigest, run.Check))
		}
		if !run.Failed() {
			continue
		}
		marks = append(marks, mark(x.Repository.Content, checkOf(x)))
		if x.Fingerprint != "" {
			marks = append(marks, mark(x.Fingerprint, checkOf(x)))
		}
		if x.Capability == execution.ProveCapability {
			marks = append(marks, markOfValidation(gjson.GetBytes(x.Input, "id").Str))
		}
	}
	slices.Sort(marks)
	if marks = slices.Compact(marks); len(marks) > maxMarks {
		return []string{markOfAll}
	}
	return marks
}

func mark(content, check string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(content+" "+check)))
}

func markOfValidation(issue string) string { return mark(execution.ProveCapability, issue) }

type unheard []string

func (u unheard) has(mark string) bool {
	return slices.Contains(u, mark) || slices.Contains(u, markOfAll)
}
