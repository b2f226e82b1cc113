package evidence

// Subject is what a question is about.
type Subject struct {
	Content string
	// Commands says how that content defines each command. With none, only exact proof counts.
	Commands map[string]Definition
	// InCheckout says that the asker works in a checkout with this content, so remedies name `verify`, which proves every check at once.
	InCheckout bool
}

// Definition is one command as a content defines it.
type Definition struct {
	// Absent if the content does not declare it.
	Digest      string `json:"digest,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	// The digest at the content's merge base with the default branch. Absent if that is unknown.
	BaseDigest string `json:"base_digest,omitempty"`
	// That merge base.
	BaseCommit string `json:"base_commit,omitempty"`
	// The commands that it needs directly.
	Needs []string `json:"needs,omitempty"`
	// Only for a command that another needs.
	InputsDigest string `json:"inputs_digest,omitempty"`
} // @name CommandDefinition

// Vetting says whether a definition is one that the team has agreed to.
type Vetting struct {
	// Redefined says that it is neither the served one nor that of the content's merge base.
	Redefined bool
	Accepted  bool
}

// Vet says how a content's definition of a command stands.
func (j Judge) Vet(name string, d Definition) (Vetting, error) {
	if d.Digest == j.policy.Definition(name) || j.isAsAtMergeBase(d) {
		return Vetting{}, nil
	}
	ruling, err := j.rows.Acceptance(name, d.Digest)
	return Vetting{Redefined: true, Accepted: ruling != nil}, err
}

// isAsAtMergeBase reports whether the content has left a definition as its merge base has it. That base
// must be merged here too, since the asker's default branch may be a fork's, which nobody has reviewed.
func (j Judge) isAsAtMergeBase(d Definition) bool {
	if d.Digest != d.BaseDigest {
		return false
	}
	return d.BaseCommit == "" || j.isMerged == nil || j.isMerged(d.BaseCommit)
}
