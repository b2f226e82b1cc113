package plan

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
)

// file is one file of the plan as it was read. It is shared, so it must not be changed.
type file struct {
	path, id string
	sum      [sha256.Size]byte
	// One of these is set, unless the file could not be read.
	record  *Record
	project *Project
	intent  *Intent
	// declared is the id that it gives itself.
	declared string
	// milestones are those that an unreadable issue seems to belong to.
	milestones []string
	// lines says where the keys are that findings may be about.
	lines    struct{ id, milestone, dependsOn int }
	findings []Finding
	// failure says why it could not be read.
	failure *Finding
	// unclear says why its record, though read, may not be what its author meant.
	unclear *Finding
}

// reading turns a file's fields into its record.
type reading struct {
	*file
	fields []planfile.Field
}

func (f *file) fail(err error) {
	f.failure = &Finding{Severity: Failure, Code: "unreadable", Path: f.path, ID: f.id, Message: err.Error(), Suggestion: fault.From(err).Suggestion}
	if mistake, ok := errors.AsType[*planfile.Error](err); ok {
		f.failure.Line, f.failure.Message, f.failure.Suggestion = mistake.Line, mistake.Message, mistake.Remedy
	}
	f.record, f.project, f.intent, f.findings = nil, nil, nil, []Finding{*f.failure}
}

// parse reads data with one of the readers below.
func (f *file) parse(data []byte, read func(reading) error) {
	fields, err := planfile.Parse(data)
	if err == nil && len(fields) == 0 {
		err = &planfile.Error{Line: 1, Message: "the file is empty", Remedy: "Restore it from git, or remove it."}
	}
	if err == nil {
		err = read(reading{f, fields})
	}
	if err != nil {
		f.fail(err)
		f.milestones = milestonesIn(data)
	}
}

func (f *file) finding(severity Severity, code string, line int, suggestion, format string, args ...any) Finding {
	return Finding{Severity: severity, Code: code, Path: f.path, Line: line, ID: f.id, Message: fmt.Sprintf(format, args...), Suggestion: suggestion}
}

func (r reading) note(severity Severity, code string, line int, suggestion, format string, args ...any) {
	r.findings = append(r.findings, r.finding(severity, code, line, suggestion, format, args...))
}

// noteUnclear notes a failure that leaves the record's status unknown.
func (r reading) noteUnclear(code string, line int, suggestion, format string, args ...any) {
	finding := r.finding(Failure, code, line, suggestion, format, args...)
	r.findings = append(r.findings, finding)
	r.unclear = cmp.Or(r.unclear, &finding)
}

func (r reading) noteUnknownKey(field planfile.Field) {
	var items planfile.Words
	empty := field.Into(&items) == nil && len(items) == 0
	if meant := holdingKeyLike(field.Key); meant != "" && r.record != nil && !empty {
		r.noteUnclear("misspelt_key", field.Line, "Write `"+meant+":` at the start of the line, or remove the key.", "%.60q looks like %s, but is not read as that", field.Key, meant)
		return
	}
	r.note(Warning, "unknown_key", field.Line, "Check its spelling: it is kept, but means nothing.", "unknown key %.60q", field.Key)
}

func (r reading) line(key string) int {
	if i := slices.IndexFunc(r.fields, func(field planfile.Field) bool { return field.Key == key }); i >= 0 {
		return r.fields[i].Line
	}
	return 0
}

// bind reads each field into its key's target. A key with no target is accepted and left for the caller to read.
func (r reading) bind(fields []planfile.Field, keys []planfile.Key) error {
	for _, field := range fields {
		switch i := slices.IndexFunc(keys, func(key planfile.Key) bool { return key.Name == field.Key }); {
		case field.Key == "status" && field.Line == r.line("status"):
			r.note(Failure, "status_key", field.Line, "Remove the line.", "status is derived, and cannot be typed")
		case i < 0:
			r.noteUnknownKey(field)
		case keys[i].Target != nil:
			if err := field.Into(keys[i].Target); err != nil {
				return err
			}
		}
	}
	return nil
}

// identify makes the file's name the id, whatever the file says.
func (r reading) identify(id *string) {
	r.declared = *id
	*id = r.id
	if r.declared != r.id {
		r.noteUnclear("id_mismatch", r.line("id"), "Rename the file, or change its id.", "the id is %.80q, but the file's name says %q", r.declared, r.id)
	}
}

func readProject(r reading) error {
	r.project = &Project{}
	err := r.bind(r.fields, r.project.keys())
	if version := r.project.version; version != nil && *version != schemaVersion {
		r.note(Failure, "schema_version", r.line("schema_version"), "Upgrade Majordomus.", "schema_version is %d, and only %d is known", *version, schemaVersion)
	}
	return err
}

func readMilestone(r reading) error { return r.readRecord(&Record{Kind: Milestone, Path: r.path}) }

func readIssue(r reading) error {
	issue := &Record{Kind: Issue, Path: r.path}
	seals := make([]string, len(Moves))
	keys := []planfile.Key{{Name: "unsealed_stamps"}}
	for i, move := range Moves {
		s := stamps[move]
		keys = append(keys, word(s.key, s.of(issue)), word(s.sealKey, &seals[i]))
	}
	if err := r.readRecord(issue, keys...); err != nil {
		return err
	}
	for i, move := range Moves {
		s := stamps[move]
		if flaw := s.flaw(issue.ID, *s.of(issue), seals[i]); flaw != "" {
			*s.of(issue) = ""
			r.note(Failure, "bad_seal", cmp.Or(r.line(s.key), r.line(s.sealKey)),
				fmt.Sprintf("Restore it from git, or remove it and its seal and use `majordomus plan %s`.", move), "%s", flaw)
		}
	}
	if uncovered := issue.uncovered(); issue.CompletedAt != "" && len(uncovered) > 0 {
		r.note(Warning, "uncovered_token", r.line("completed_at"), "It stays VERIFY until `majordomus plan evidence` covers that.", "completed, but no evidence covers %s", some(uncovered))
	}
	return nil
}

var priorities = []string{"p0", "p1", "p2", "p3"}

func (r reading) readRecord(record *Record, more ...planfile.Key) error {
	r.record = record
	if err := r.bind(r.fields, slices.Concat(record.keys(), more, []planfile.Key{{Name: evidenceKey}})); err != nil {
		return err
	}
	r.identify(&record.ID)
	r.lines.id, r.lines.milestone, r.lines.dependsOn = r.line("id"), r.line("milestone"), r.line("depends_on")
	record.Priority = strings.ToLower(record.Priority)
	for _, lack := range []struct {
		lacks             bool
		severity          Severity
		code, key, remedy string
	}{
		{len(record.AcceptanceCriteria) == 0, Failure, "no_acceptance_criteria", "acceptance_criteria", "List what must hold when it is done."},
		{len(record.Validation) == 0, Failure, "no_validation", "validation", "List the commands that show that it is done."},
		{len(record.EvidenceRequired) == 0, Warning, "no_evidence_required", "evidence_required", "List a token, or it can be DONE with no evidence."},
		{record.Title == "", Warning, "no_title", "title", "Say in a line what it is."},
		{!slices.Contains(priorities, record.Priority), Warning, "no_priority", "priority", "Write p0, p1, p2 or p3. Until then it comes last."},
	} {
		if lack.lacks {
			r.note(lack.severity, lack.code, r.line(lack.key), lack.remedy, "it has no usable %s", lack.key)
		}
	}
	return r.readEvidence()
}

func (r reading) readEvidence() error {
	i := slices.IndexFunc(r.fields, func(field planfile.Field) bool { return field.Key == evidenceKey })
	if i < 0 {
		return nil
	}
	entries, err := r.fields[i].Entries()
	for _, fields := range entries {
		var entry Evidence
		if err := r.bind(fields, entry.keys()); err != nil {
			return err
		}
		if entry.Covers == "" {
			return &planfile.Error{Line: fields[0].Line, Message: "this evidence has no `covers`", Remedy: "Name the token that it covers."}
		}
		if entry.Command+entry.Artifact+entry.URL == "" {
			r.note(Warning, "bare_evidence", fields[0].Line, "Record it with `majordomus plan prove` or `plan evidence`.", "the evidence for %.80q names no command and no artifact", entry.Covers)
		}
		r.record.Evidence = append(r.record.Evidence, entry)
	}
	return err
}

// some joins the first ten names, and counts the rest.
func some(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
