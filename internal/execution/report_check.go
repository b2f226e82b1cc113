package execution

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"io/fs"
	"net/url"
	"slices"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// The limits of a report. They bound an execution's record, which is rewritten with every batch.
const (
	MaxReportedText        = 8 << 10
	MaxReportedSteps       = 1000
	MaxReportedDiagnostics = 100
	MaxReportedPaths       = 1_000_000

	maxWaitedMS = 10 * 366 * 24 * 3600 * 1000
)

var (
	commandID      = lazyregexp.New(`^command\.[a-z][a-z0-9-]{0,39}$`)
	objectID       = lazyregexp.New(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	variantPattern = lazyregexp.New(`^[^\s@\pC]+$`)
)

// IsObjectID reports whether text is the full id of a git object.
func IsObjectID(text string) bool { return objectID.MatchString(text) }

// IsVariant reports whether text can name a variant, such as linux.
func IsVariant(text string) bool { return len(text) <= 100 && variantPattern.MatchString(text) }

// IsWebAddress reports whether text is safe to link to.
func IsWebAddress(text string) bool {
	page, err := url.Parse(text)
	return err == nil && (page.Scheme == "http" || page.Scheme == "https")
}

func badReport(format string, args ...any) error {
	return fault.New(fault.InvalidInput, "the report cannot be used: "+format, args...).Suggest("/swagger/ describes each field under `reports`.")
}

// Check refuses an opening that could not be true of any run.
func (r Report) Check() error {
	switch {
	case r.Capability != ExecCapability && r.Capability != ProveCapability && !commandID.MatchString(r.Capability):
		return badReport("capability %.80q is none of command.NAME, exec and plan.prove", r.Capability)
	case r.Effect != "" && r.Effect != Read && r.Effect != StateMutation && r.Effect != RepositoryMutation:
		return badReport("%.80q is not an effect", r.Effect)
	case !isObject(r.Input):
		return badReport("input is not an object")
	case r.Variant != "" && !IsVariant(r.Variant):
		return badReport("variant %.80q is not one word without @", r.Variant)
	case r.Assignment != "" && r.ChildTokenHash == "":
		return badReport("an assignment needs a child_token_hash, which tells its run from any other")
	case !areDigests(r.ChildTokenHash):
		return badReport("child_token_hash is not a SHA-256 in hex")
	case !areDigests(r.Fingerprint, r.DefinitionDigest, r.InputsDigest):
		return badReport("the fingerprint or a digest is not a SHA-256 in hex")
	}
	stamp, job := r.Repository, cmp.Or(r.CI, &CI{})
	if job.URL != "" && !IsWebAddress(job.URL) {
		return badReport("ci.url is not an http or https URL")
	}
	return cmp.Or(
		checkIDs(stamp.ID, stamp.Commit, stamp.Tree, stamp.Content, job.HeadCommit),
		checkTexts(r.Title, r.Host, r.Checkout, r.Holder, stamp.Name, stamp.Branch, stamp.Subject, job.URL),
		checkDirtyPaths(stamp), r.check(), checkTimes(r.StartedAt))
}

func checkDirtyPaths(stamp Repository) error {
	if len(stamp.DirtyPaths) > MaxDirtyPaths {
		return badReport("dirty_paths names the first %d paths, and dirty_count has the number", MaxDirtyPaths)
	}
	return checkTexts(stamp.DirtyPaths...)
}

func (s Setup) check() error {
	if len(s.Definition) > MaxDefinedSteps {
		return badReport("a definition has at most %d steps", MaxDefinedSteps)
	}
	texts := []string{s.OS, s.Arch}
	for _, step := range s.Definition {
		texts = append(texts, step.Name, step.Run, step.Dir)
	}
	return checkTexts(texts...)
}

func (y Yield) check() error {
	if len(y.Facts) > MaxFacts || len(y.Artifacts) > MaxArtifacts {
		return badReport("a run has at most %d facts and %d artifacts", MaxFacts, MaxArtifacts)
	}
	var texts []string
	for name, fact := range y.Facts {
		texts = append(texts, name, fact)
	}
	for _, artifact := range y.Artifacts {
		if artifact.Path == "" || artifact.Size < 0 || !IsDigest(artifact.SHA256) {
			return badReport("the artifact %.200q needs a path, a size and a SHA-256 in hex", artifact.Path)
		}
		texts = append(texts, artifact.Path)
	}
	return checkTexts(texts...)
}

func (t Test) check() error {
	switch {
	case t.Outcome != TestPassed && t.Outcome != TestFailed && t.Outcome != TestSkipped:
		return badReport("the outcome %.80q is none of passed, failed and skipped", t.Outcome)
	case t.DurationMS < 0:
		return badReport("the test %.80q has a duration below zero", t.Name)
	case len(t.Suite) > MaxTestName || len(t.Name) > MaxTestName || len(t.Message) > MaxTestMessage:
		return badReport("the test %.80q has a suite or a name of over %d bytes, or a message of over %d", t.Name, MaxTestName, MaxTestMessage)
	}
	return nil
}

// Check refuses a batch with anything that a reporter may not say.
func (b ReportBatch) Check() error {
	if b.EventsFrom < 0 || b.PathsFrom < 0 || b.TestsFrom < 0 {
		return badReport("events_from, paths_from and tests_from count from 0")
	}
	for _, test := range b.Tests {
		if err := test.check(); err != nil {
			return err
		}
	}
	for _, e := range b.Events {
		if err := cmp.Or(e.check(), checkTimes(e.Timestamp)); err != nil {
			return err
		}
	}
	for _, p := range b.ChangedPaths {
		if p.Change != Added && p.Change != Modified && p.Change != Deleted {
			return badReport("the change %.80q is none of added, modified and deleted", p.Change)
		}
		if p.Path == "." || !fs.ValidPath(p.Path) || len(p.Path) > MaxReportedText {
			return badReport("%.200q is not a path from the repository's root", p.Path)
		}
	}
	return nil
}

func (e ReportedEvent) check() error {
	switch data := e.Data; {
	case e.Type == EventLog && (data.Stream == "" || data.Stream == Stdout || data.Stream == Stderr):
		return nil
	case e.Type == EventStepStarted && data.Step != nil, e.Type == EventStepCompleted && data.Step != nil && data.Step.State.Final():
		return cmp.Or(checkTexts(data.Step.Name), checkTimes(data.Step.FinishedAt))
	case e.Type == EventProgress && data.Progress != nil:
		return checkTexts(data.Progress.Message)
	case e.Type == EventDiagnostic && data.Diagnostic != nil &&
		slices.Contains([]Severity{SeverityInfo, SeverityWarning, SeverityError}, data.Diagnostic.Severity):
		return checkTexts(data.Diagnostic.Code, data.Diagnostic.Summary, data.Diagnostic.Suggestion)
	}
	return badReport("an event of type %.80q is not a log, step, progress or diagnostic event with the data of its type", e.Type)
}

// Check refuses an end that contradicts itself.
func (r ReportEnd) Check() error {
	code, _ := Execution{Output: r.Output}.ExitCode()
	stamp := cmp.Or(r.Repository, &Repository{})
	failure := cmp.Or(r.Error, &fault.Error{Code: fault.CommandFailed})
	switch {
	case !r.State.Final():
		return badReport("state %.80q is none of succeeded, failed and cancelled", r.State)
	case !isObject(r.Output):
		return badReport("output is not an object")
	case r.State == Succeeded && code != 0:
		return badReport("a run that succeeded has no exit code %d", code)
	case r.State != Failed && r.Error != nil:
		return badReport("only a run that failed has an error")
	case !slices.Contains(fault.Codes, failure.Code) || failure.Code == fault.Lost:
		return badReport("%.80q is not a code that a reported run can fail with", failure.Code)
	case r.WaitedMS != nil && (*r.WaitedMS < 0 || *r.WaitedMS > maxWaitedMS):
		return badReport("waited_ms is not a span from 0 to ten years")
	case len(r.UndeclaredReads) > MaxUndeclaredReads:
		return badReport("undeclared_reads names the first %d paths, and undeclared_count has the number", MaxUndeclaredReads)
	case len(stamp.ChangedPaths) > 0:
		return badReport("changed paths are sent in batches, before the finish")
	}
	return cmp.Or(
		checkIDs(stamp.EndCommit, stamp.EndTree), checkTexts(failure.Message, failure.Suggestion),
		r.check(), checkTimes(r.FinishedAt, r.SentAt))
}

// isObject reports whether text is a JSON object, or empty.
func isObject(text json.RawMessage) bool {
	return len(text) == 0 || bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
}

// IsDigest reports whether text is a SHA-256 in hex.
func IsDigest(text string) bool { return len(text) == 2*sha256.Size && IsObjectID(text) }

// areDigests reports whether each text is a SHA-256 in hex, or empty.
func areDigests(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return text != "" && !IsDigest(text) })
}

func checkIDs(ids ...string) error {
	for _, id := range ids {
		if id != "" && !IsObjectID(id) {
			return badReport("%.80q is not a full git id in lower case", id)
		}
	}
	return nil
}

func checkTexts(texts ...string) error {
	for _, text := range texts {
		if len(text) > MaxReportedText {
			return fault.New(fault.TooLarge, "the report's text %.40q… is longer than %d bytes", text, MaxReportedText).Suggest("Put long text in the log.")
		}
	}
	return nil
}

// checkTimes refuses a time so far off that the span to another would overflow a Duration.
func checkTimes(times ...*Time) error {
	for _, t := range times {
		if t != nil && (t.Year() < 1970 || t.Year() > 2200) {
			return badReport("the time %s is not between 1970 and 2200", t.Format(time.RFC3339))
		}
	}
	return nil
}
