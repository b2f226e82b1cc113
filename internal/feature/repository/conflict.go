package repository

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/secret"
)

// The ids of the capabilities that show and settle a conflict.
const (
	ConflictsID = "repository.conflicts"
	SettleID    = "repository.settle"
)

// Syncs reports whether a capability brings the served checkout up to its upstream.
func Syncs(capabilityID string) bool { return capabilityID == SyncID || capabilityID == SettleID }

// Conflicts is the output of repository.conflicts.
type Conflicts struct {
	ID    string                `json:"id,omitempty" jsonschema:"Names this conflict to repository.settle. Absent if there is none."`
	Files []git.ConflictingFile `json:"files"`
} // @name Conflicts

// SettleInput is the input of repository.settle.
type SettleInput struct {
	Conflict string              `json:"conflict" jsonschema:"The id that repository.conflicts gave."`
	Keep     git.Side            `json:"keep,omitempty" jsonschema:"server or upstream: the side to keep of every file that paths does not name."`
	Paths    map[string]git.Side `json:"paths,omitempty" jsonschema:"The side to keep, server or upstream, by path."`
} // @name SettleInput

// SettleOutput is the output of repository.settle.
type SettleOutput struct {
	Sync  SyncOutput `json:"sync"`
	Files []Settled  `json:"files"`
} // @name SettleOutput

// Settled says what became of one record.
type Settled struct {
	Path    string   `json:"path"`
	Kept    git.Side `json:"kept"`
	Dropped *string  `json:"dropped,omitempty" jsonschema:"The other side's text. Absent if that side deleted the file."`
} // @name SettledFile

// settledLine is the payload of a ledger line.
type settledLine struct {
	Conflict string              `json:"conflict"`
	Kept     map[string]git.Side `json:"kept"`
	KeptRef  string              `json:"kept_ref"`
}

func (r *Repository) conflictsCapability() *capability.Capability {
	return capability.NewDirect(capability.Descriptor{
		ID: ConflictsID, Title: "Show the records in conflict", Effect: execution.Read, Role: auth.Viewer,
		Description: "Returns the records that stopped the last sync, each with the server's text and the upstream's.",
	}, func(context.Context, struct{}) (*Conflicts, error) { return r.lastConflict(), nil })
}

func (r *Repository) settleCapability() *capability.Capability {
	settling := capability.New(capability.Descriptor{
		ID: SettleID, Title: "Settle a conflict of records", Effect: execution.RepositoryMutation, Role: auth.Operator, Kind: capability.Process,
		Description: "Keeps the server's or the upstream's side of each record in conflict, and syncs. The output has the side that was dropped. " +
			"It changes nothing if the conflict is no longer the one that is named.",
	}, r.settle)
	settling.Timeout = syncTimeout
	return settling
}

func (r *Repository) lastConflict() *Conflicts {
	return cmp.Or(r.conflict.Load(), &Conflicts{Files: []git.ConflictingFile{}})
}

func (r *Repository) settle(ctx context.Context, call capability.Call, in SettleInput) (*SettleOutput, error) {
	synced, move, err := r.syncWith(ctx, call, &git.Choice{Conflict: in.Conflict, Paths: in.Paths, Rest: in.Keep})
	if synced == nil {
		return nil, err
	}
	output := &SettleOutput{Sync: *synced}
	line := settledLine{Conflict: in.Conflict, Kept: map[string]git.Side{}, KeptRef: synced.KeptRef}
	for _, file := range move.Settled {
		dropped := file.Server
		if file.Kept == git.ServerSide {
			dropped = file.Upstream
		}
		output.Files = append(output.Files, Settled{Path: file.Path, Kept: file.Kept, Dropped: masked(dropped, call.Masker())})
		line.Kept[file.Path] = file.Kept
	}
	call.Record(ledgerline.Entry{Event: ledgerline.RecordsSettled, Payload: line})
	return output, err
}

// conflictIn returns the conflict that stopped a sync, or nil.
func conflictIn(err error, masker *secret.Masker) *Conflicts {
	conflict, ok := errors.AsType[*git.Conflict](err)
	if !ok {
		return nil
	}
	shown := &Conflicts{ID: conflict.ID}
	for _, file := range conflict.Files {
		file.Server, file.Upstream = masked(file.Server, masker), masked(file.Upstream, masker)
		shown.Files = append(shown.Files, file)
	}
	return shown
}

func masked(text *string, masker *secret.Masker) *string {
	if text == nil {
		return nil
	}
	return new(masker.String(*text))
}

// parses reports whether a merged record can still be read. A merge by lines can break one, as by giving it a key twice.
func parses(name string, content []byte) bool {
	switch path.Ext(name) {
	case ".yaml", ".yml":
		_, err := planfile.Parse(content)
		return err == nil
	case ".json":
		return json.Valid(content)
	}
	return true
}
