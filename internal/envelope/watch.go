package envelope

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/watch"
)

var errElsewhere = errors.New("its checkout is on another machine")

// occupy notes, for other processes too, that a run is under way in this envelope's checkout, until leave is called.
func (e *Envelope) occupy() (leave func()) {
	span, here := e.span.(*git.Span)
	if !here {
		return func() {}
	}
	span.Occupy()
	return span.Leave
}

// watchReads starts to note which of the files are opened. stop returns their paths, sorted, or why that is unknown.
// Call occupy first, and stop before leave.
func (e *Envelope) watchReads(ctx context.Context, files []git.File) (stop func() (opened []string, whyUnknown string)) {
	end, err := e.startWatch(ctx, files)
	return sync.OnceValues(func() (opened []string, whyUnknown string) {
		if err == nil {
			opened, err = end()
		}
		if err != nil {
			return nil, err.Error()
		}
		return opened, ""
	})
}

func (e *Envelope) startWatch(ctx context.Context, files []git.File) (end func() ([]string, error), _ error) {
	span, here := e.span.(*git.Span)
	if !here {
		return nil, errElsewhere
	}
	if err := cmp.Or(watch.Supported(), span.Alone()); err != nil {
		return nil, err
	}
	checkout, err := span.PrepareWatch(ctx, files)
	if err != nil {
		return nil, err
	}
	opens, err := watch.Start(checkout.Root, checkout.Paths)
	if err != nil {
		checkout.Release()
		return nil, err
	}
	return func() ([]string, error) {
		defer checkout.Release()
		opened, err := opens.Stop()
		return opened, cmp.Or(span.Alone(), err)
	}, nil
}
