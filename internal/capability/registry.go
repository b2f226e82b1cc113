package capability

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// Source gives the capabilities of one module as they are now, such as the
// commands in majordomus.yaml. It is asked on every use, so it should cache.
// It may return some beside an error, which may join several problems.
type Source func() ([]*Capability, error)

// Broken is a Source's problem with one capability. It does not keep the others from being looked up.
type Broken struct {
	ID  string
	Err error
}

func (b *Broken) Error() string { return b.Err.Error() }
func (b *Broken) Unwrap() error { return b.Err }

// split undoes errors.Join.
func split(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	if err == nil {
		return nil
	}
	return []error{err}
}

// Registry holds every capability. Fill it before it is shared.
type Registry struct {
	fixed   map[string]*Capability
	sources map[string]Source
	hints   map[string]string
}

// NewRegistry returns an empty registry.
func NewRegistry() *Registry {
	return &Registry{fixed: map[string]*Capability{}, sources: map[string]Source{}, hints: map[string]string{}}
}

// Register adds capabilities that never change.
func (r *Registry) Register(capabilities ...*Capability) {
	for _, c := range capabilities {
		if r.fixed[c.ID] != nil {
			panic("capability " + c.ID + " is registered twice")
		}
		r.fixed[c.ID] = c
	}
}

// RegisterSource lets source supply every id that starts with module and a dot.
func (r *Registry) RegisterSource(module string, source Source) { r.sources[module] = source }

// Hint says what to suggest when a capability is asked of a module that has none.
func (r *Registry) Hint(module, suggestion string) { r.hints[module] = suggestion }

// Module returns the part of an id before its first dot.
func Module(id string) string {
	module, _, _ := strings.Cut(id, ".")
	return module
}

// Fixed returns the capability with the id if it is one that never changes, and else nil.
func (r *Registry) Fixed(id string) *Capability { return r.fixed[id] }

// Get returns the capability with the id.
func (r *Registry) Get(id string) (*Capability, error) {
	if c := r.fixed[id]; c != nil {
		return c, nil
	}
	if source := r.sources[Module(id)]; source != nil {
		supplied, err := source()
		if i := slices.IndexFunc(supplied, func(c *Capability) bool { return c.ID == id }); i >= 0 {
			return supplied[i], nil
		}
		for _, problem := range split(err) {
			if broken, ok := errors.AsType[*Broken](problem); !ok || broken.ID == id {
				return nil, problem
			}
		}
	}
	return nil, r.unknown(id)
}

// unknown is the error for a missing id. It suggests those of the same
// module, or with the same name in another.
func (r *Registry) unknown(id string) error {
	var near []string
	for _, d := range r.Outline().Items {
		if Module(d.ID) == Module(id) || strings.HasSuffix(d.ID, "."+id) {
			near = append(near, d.ID)
		}
	}
	missing := fault.New(fault.NotFound, "there is no capability %.80q", id)
	switch {
	case len(near) > 0:
		return missing.Suggest("Try one of: %s.", strings.Join(near[:min(len(near), 20)], ", "))
	case r.hints[Module(id)] != "":
		return missing.Suggest("%s", r.hints[Module(id)])
	case r.sources[Module(id)] != nil:
		return missing.Suggest("No %s is declared in majordomus.yaml. `majordomus init` writes a first one.", Module(id))
	default:
		return missing.Suggest("`majordomus capabilities` and GET /capabilities list what there is.")
	}
}

// List returns the capabilities that anyone can start.
func (r *Registry) List() List { return startable(r.All()) }

// Outline is List without the output schemas, which are slow to derive.
func (r *Registry) Outline() List {
	return startable(r.gather(func(c *Capability) Descriptor { return c.Descriptor }))
}

func startable(list List) List {
	list.Items = slices.DeleteFunc(list.Items, func(d Descriptor) bool { return d.Route != "" })
	return list
}

// All returns the capabilities as they are now. A source that fails hides only
// its own.
func (r *Registry) All() List { return r.gather((*Capability).Describe) }

func (r *Registry) gather(describe func(*Capability) Descriptor) List {
	list := List{Items: make([]Descriptor, 0, len(r.fixed)), Problems: []fault.Error{}}
	for _, c := range r.fixed {
		list.Items = append(list.Items, describe(c))
	}
	listed := map[string]bool{} // sources share majordomus.yaml, and so its mistakes
	for _, module := range slices.Sorted(maps.Keys(r.sources)) {
		supplied, err := r.sources[module]()
		for _, err := range split(err) {
			if problem := *fault.From(err); !listed[problem.Message] {
				listed[problem.Message] = true
				list.Problems = append(list.Problems, problem)
			}
		}
		for _, c := range supplied {
			list.Items = append(list.Items, describe(c))
		}
	}
	slices.SortFunc(list.Items, func(a, b Descriptor) int { return cmp.Compare(a.ID, b.ID) })
	return list
}
