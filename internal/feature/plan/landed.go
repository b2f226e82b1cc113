package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// trunkMemory is what is known of the default branch at its last seen tip.
type trunkMemory struct {
	mu    sync.Mutex
	trunk *git.Trunk
	// recent is nil until it is needed.
	recent []git.CommitContent
}

// look finds proven work on the default branch, as that is now. It holds trunkMemory's lock until it is closed.
type look struct {
	*trunkMemory
	service *Service
	merges  []store.Merge
	// failures is nil until it is needed.
	failures []testFailure
}

func (s *Service) look(ctx context.Context) (*look, error) {
	merges, err := s.Store.View(ctx).Merges()
	if err != nil {
		return nil, err
	}
	l := &look{trunkMemory: &s.memory, service: s, merges: merges}
	l.mu.Lock()
	trunk, err := s.branch().ReadTrunk(ctx, l.trunk)
	if err != nil {
		l.close()
		return nil, errNoTrunk(err)
	}
	if trunk != l.trunk {
		l.trunk, l.recent = trunk, nil
	}
	return l, nil
}

func (l *look) close() { l.mu.Unlock() }

func errNoTrunk(err error) *fault.Error {
	return fault.New(fault.Unavailable, "the default branch cannot be read: %v", err).Suggest("Run `majordomus doctor` beside the server.")
}

// landedProof is where the work of one run is.
type landedProof struct {
	Landing
	executionID string
	// search is nil for unknown work.
	search *git.Search
	// addsNothing says that the run's content has nothing that the default branch lacks.
	addsNothing bool
}

// deciding returns, for each required token with a proof, the proof that says whether it has landed.
func (l *look) deciding(ctx context.Context, n *node, entries []Evidence) (proofs []landedProof, _ error) {
	kept, err := l.service.Store.View(ctx).ProvenWork(n.ID)
	if err != nil {
		return nil, err
	}
	located := map[string]landedProof{}
	for _, token := range distinct(n.EvidenceRequired) {
		var decides, takenBack *landedProof
		for _, e := range entries {
			switch {
			case e.Covers != token:
			case e.NotProven != "":
				takenBack = &landedProof{Landing: unknownWork(n.ID, e.NotProven)}
			case e.Proof != nil:
				proof, known := located[e.Proof.ExecutionID]
				if !known {
					if proof, err = l.locate(ctx, n, *e.Proof, kept[e.Proof.ExecutionID]); err != nil {
						return nil, err
					}
					proof.executionID = e.Proof.ExecutionID
					located[proof.executionID] = proof
				}
				// The latest proof decides, unless it only passed on what the default branch has already.
				if decides == nil || !proof.addsNothing {
					decides = &proof
				}
			}
		}
		if proof := cmp.Or(decides, takenBack); proof != nil {
			proofs = append(proofs, *proof)
		}
	}
	if len(proofs) == 0 || n.status.finished() {
		return proofs, nil
	}
	// An issue's file can lose its latest proof, as when a conflict is settled. That proof's work must still land,
	// or an earlier proof would complete the issue with only a part of the work.
	latest, err := l.service.Store.View(ctx).LatestWork(n.ID)
	if err != nil {
		return nil, err
	}
	isNamed := func(e Evidence) bool { return e.Artifact == executionPrefix+latest }
	if latest == "" || slices.ContainsFunc(entries, isNamed) {
		return proofs, nil
	}
	dropped, err := l.locate(ctx, n, Proof{ExecutionID: latest}, kept[latest])
	if err != nil {
		return nil, err
	}
	dropped.executionID = latest
	return append(proofs, dropped), nil
}

// landing returns where an issue's work is. The proof that is furthest from landing decides; if all have landed, the last to do so.
// It is nil if the issue has no proof.
func (l *look) landing(ctx context.Context, n *node, entries []Evidence) (*Landing, error) {
	proofs, err := l.deciding(ctx, n, entries)
	if err != nil || len(proofs) == 0 {
		return nil, err
	}
	progress := []LandingState{Unknown, Waiting, Altered, Landed}
	last := slices.MinFunc(proofs, func(a, b landedProof) int {
		leastProgress := cmp.Compare(slices.Index(progress, a.State), slices.Index(progress, b.State))
		latestArrival := cmp.Compare(l.trunk.Arrival(b.Commit), l.trunk.Arrival(a.Commit))
		return cmp.Or(leastProgress, latestArrival)
	})
	last.Branch = l.trunk.Name
	return &last.Landing, nil
}

func (l *look) locate(ctx context.Context, n *node, proof Proof, kept store.ProvenWork) (landedProof, error) {
	if l.trunk.Commit == "" {
		return landedProof{Landing: Landing{
			State: Unknown, Reason: "the default branch is not known", Suggestion: "Run `git remote set-head origin --auto` in the served checkout.",
		}}, nil
	}
	unknown := func(why string) landedProof {
		addsNothing := kept.Files == "[]" || (proof.Clean && l.trunk.IsOnLine(proof.Commit))
		return landedProof{Landing: unknownWork(n.ID, why), addsNothing: addsNothing}
	}
	if kept.Files == "" {
		var why string
		if kept, why = l.learn(ctx, n, proof, kept); why != "" {
			return unknown("the files that " + proof.ExecutionID + " proves are not known: " + why), nil
		}
	}
	work := git.Contribution{Base: kept.Base}
	if err := json.Unmarshal([]byte(kept.Files), &work.Files); err != nil {
		return landedProof{}, err
	}
	if len(work.Files) == 0 {
		return unknown(noWork(n.ID)), nil
	}
	search, err := l.trunk.Search(ctx, work, kept.Start)
	if search == nil || err != nil {
		return landedProof{Landing: waiting(fmt.Sprintf("%s lacks %.7s, on which the work is based", l.trunk.Name, work.Base))}, err
	}
	landing, err := l.find(ctx, search, proof, kept)
	if err == nil && landing.State == Landed && !n.status.finished() {
		landing, err = l.unlessReverted(ctx, search, landing, kept)
	}
	return landedProof{Landing: landing, search: search}, err
}

// learn is for a proof that was recorded without its changed files. It works them out from the proof's commit, and stores them.
func (l *look) learn(ctx context.Context, n *node, proof Proof, kept store.ProvenWork) (_ store.ProvenWork, whyNot string) {
	if kept.ExecutionID == "" && n.status.finished() {
		return kept, "they were not recorded with it"
	}
	row, err := l.service.Store.Execution(ctx, proof.ExecutionID)
	if err != nil {
		return kept, err.Error()
	}
	work, err := l.workOf(ctx, row.Execution, n, kept.Start)
	if err != nil {
		return kept, err.Error()
	}
	kept.Issue, kept.ExecutionID = n.ID, proof.ExecutionID
	kept = withWork(kept, work)
	// They are stored now, since the commit may be deleted with its branch.
	if err := l.service.Store.Write(ctx, func(tx *store.Tx) error { return tx.KeepProvenWork(kept) }); err != nil {
		return kept, err.Error()
	}
	return kept, ""
}

// unlessReverted turns landed work into altered work if the default branch has reverted it since, unless an operator has confirmed it.
func (l *look) unlessReverted(ctx context.Context, search *git.Search, landed Landing, kept store.ProvenWork) (Landing, error) {
	undone, err := search.Undone(ctx, landed.Commit)
	switch {
	case err != nil:
		return Landing{}, err
	case len(undone) == 0:
		return landed, nil
	case search.IsLater(kept.ConfirmedCommit):
		return confirmed(kept), nil
	}
	return Landing{
		State: Altered, Commit: landed.Commit, Missing: pathsOf(undone),
		Reason: fmt.Sprintf("%.7s had the work, but %s has since gone back on %s", landed.Commit, l.trunk.Name, git.ListPaths(undone)),
		Suggestion: fmt.Sprintf("Merge the work again, or prove what is to stay. If it is done all the same, an operator can run `majordomus plan confirm %s %.12s`.",
			shell.Quote(kept.Issue), landed.Commit),
	}, nil
}

func confirmed(kept store.ProvenWork) Landing {
	return Landing{State: Landed, Basis: ByConfirmation, Commit: kept.ConfirmedCommit, ConfirmedBy: kept.ConfirmedBy}
}

func (l *look) find(ctx context.Context, search *git.Search, proof Proof, kept store.ProvenWork) (Landing, error) {
	holder, err := search.Holder(ctx)
	if err != nil {
		return Landing{}, err
	}
	if holder != "" {
		return Landing{State: Landed, Basis: ByFiles, Commit: holder}, nil
	}
	for _, merge := range l.merges {
		if search.CameWith(ctx, merge.Head, merge.MergedAs) {
			return Landing{State: Landed, Basis: ByPullRequest, Commit: merge.MergedAs, PullRequest: merge.Number}, nil
		}
	}
	if search.IsLater(kept.ConfirmedCommit) {
		return confirmed(kept), nil
	}
	missing, err := search.Missing(ctx, l.trunk.Commit)
	if err != nil {
		return Landing{}, err
	}
	if len(missing) == 0 {
		return waiting(l.trunk.Name + " had these files as they were proved before the work began"), nil
	}
	proved := ""
	if proof.Clean {
		proved = proof.Commit
	}
	likely := search.Likely(ctx, missing, proved)
	if likely == "" {
		landing := waiting(fmt.Sprintf("%s does not have what was proved of %s", l.trunk.Name, git.ListPaths(missing)))
		landing.Missing = pathsOf(missing)
		return landing, nil
	}
	altered, err := search.Missing(ctx, likely)
	return Landing{
		State: Altered, Commit: likely, Missing: pathsOf(altered),
		Reason:     fmt.Sprintf("%.7s may have merged the work, but differs from what was proved in %s", likely, git.ListPaths(altered)),
		Suggestion: fmt.Sprintf("If it did, an operator can run `majordomus plan confirm %s %.12s`. Otherwise merge the work.", shell.Quote(kept.Issue), likely),
	}, err
}

func waiting(reason string) Landing {
	return Landing{
		State: Waiting, Reason: reason,
		Suggestion: "Commit the work and merge it. The server sees that at its next sync. If it has changed since, prove it again. " +
			"If a file is no part of it, remove, stash or ignore that file, and prove it again.",
	}
}

func unknownWork(id, reason string) Landing {
	return Landing{State: Unknown, Reason: reason, Suggestion: proveAgain(id)}
}

func noWork(id string) string {
	return "no changed file in it is known to be work done since " + id + " was started"
}

func proveAgain(id string) string {
	return "Run `majordomus plan prove " + shell.Quote(id) + "` in the checkout where the work was done."
}

func pathsOf(all []string) *Paths {
	const most = 20
	if len(all) == 0 {
		return nil
	}
	return &Paths{First: all[:min(len(all), most)], Count: len(all)}
}

// namesRun reports whether an issue's file names an execution as evidence.
func (n *node) namesRun() bool {
	return n.Kind == Issue && slices.ContainsFunc(n.Evidence, func(e Evidence) bool { return strings.HasPrefix(e.Artifact, executionPrefix) })
}

// landings returns, by id, where the work is of each issue that has proof. Where git fails, the state is unknown, with the reason.
func (s *Service) landings(ctx context.Context, issues ...*node) (map[string]*Landing, error) {
	all := map[string]*Landing{}
	if !slices.ContainsFunc(issues, (*node).namesRun) {
		return all, nil
	}
	l, noLook := s.look(ctx)
	if noLook == nil {
		defer l.close()
	}
	for _, n := range issues {
		if !n.namesRun() {
			continue
		}
		entries, err := s.weighed(ctx, n.Record)
		if err != nil {
			return nil, err
		}
		err = noLook
		if err == nil {
			all[n.ID], err = l.aged(ctx, n, entries)
		}
		if err != nil {
			all[n.ID] = &Landing{State: Unknown, Reason: err.Error(), Suggestion: fault.From(err).Suggestion}
		}
	}
	return all, nil
}

// addLandings sets the Landing of each issue on a page.
func (s *Service) addLandings(ctx context.Context, p *Plan, page []Summary) error {
	issues := make([]*node, len(page))
	for i, issue := range page {
		issues[i] = p.byID[Issue][issue.ID]
	}
	landings, err := s.landings(ctx, issues...)
	for i := range page {
		page[i].Landing = landings[page[i].ID]
	}
	return err
}

// addLanding sets an issue's Landing and Began. Where the work must land and has not, it shows the move done as refused.
func (s *Service) addLanding(ctx context.Context, d *Detail, held holds, n *node) error {
	landings, err := s.landings(ctx, n)
	if err != nil {
		return err
	}
	d.Landing, d.Began = landings[n.ID], s.began(ctx, held, n)
	for i, option := range d.Moves {
		if option.Move == Finish && option.Allowed && s.needsLanding() {
			d.Moves[i].Refusal = refuseUnlanded(n.ID, d.Landing)
			d.Moves[i].Allowed = d.Moves[i].Refusal == nil
		}
	}
	if n.Kind == Issue && !n.status.finished() {
		d.TaskPaths, err = s.pathsBeyondScope(ctx, n)
	}
	return err
}
