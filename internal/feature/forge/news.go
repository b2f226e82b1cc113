package forge

import (
	"sync"

	"github.com/majordomus/majordomus/internal/feature/forge/api"
)

// maxTips bounds the hooks that wait for the next fetch. That finds the changes of the dropped ones too.
const maxTips = 1000

// tips are what hooks have announced since the last fetch.
type tips struct {
	pushes []api.Push
	// pulls are the pull requests that hooks told of, and listPulls says that some may have changed.
	pulls     []api.PullRequest
	listPulls bool
}

// news collects tips, and wakes the loop that looks. Its zero value is ready to use.
type news struct {
	mu      sync.Mutex
	tips    tips
	arrived chan struct{}
}

func (n *news) signal() chan struct{} {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.arrived == nil {
		n.arrived = make(chan struct{}, 1)
	}
	return n.arrived
}

// add keeps tips for the next look, without asking for one.
func (n *news) add(more tips) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.tips.pushes)+len(n.tips.pulls) < maxTips {
		n.tips.pushes = append(n.tips.pushes, more.pushes...)
		n.tips.pulls = append(n.tips.pulls, more.pulls...)
	}
	n.tips.listPulls = n.tips.listPulls || more.listPulls
}

// tell asks for a look now.
func (n *news) tell(more tips) {
	n.add(more)
	select {
	case n.signal() <- struct{}{}:
	default:
	}
}

func (n *news) take() tips {
	n.mu.Lock()
	defer n.mu.Unlock()
	taken := n.tips
	n.tips = tips{}
	return taken
}
