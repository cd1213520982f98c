package document

import (
	"bytes"
	"errors"
	"net/http"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/sandbox"
)

func (b batch) equals(other batch) bool { return bytes.Equal(b.text, other.text) }

// rebase has the engine rewrite an edit's commands for the head.
func (o *opened) rebase(e *edit) (batch, error) {
	commands, clashes, err := o.instance.Rebase(sandbox.EncodeActor(e.actor), e.changes(), e.batch.text)
	if errors.Is(err, sandbox.ErrTooManyChanges) {
		return batch{}, outdated(o.version, "too much has changed since this edit's base")
	} else if err != nil {
		return batch{}, err
	}
	if len(clashes) > 0 {
		return batch{}, o.refuseConflicts(e.conflictsOf(clashes))
	}
	rebased, err := readBatch(commands)
	if err != nil {
		return batch{}, refuseRebased("are not a batch within the limits")
	}
	// The caller asked for no more than its own commands need, even if it has the right to more.
	asker := e.actor
	asker.Rights = e.rights
	if _, err := rebased.rights(o.engine.Manifest, &asker); err != nil {
		return batch{}, refuseRebased("are unknown, or need another right than those that were sent")
	}
	return rebased, nil
}

func refuseRebased(fault string) error {
	return problem.New(http.StatusUnprocessableEntity, "engine_"+string(sandbox.FaultMalformed),
		"the commands that the application's rebase gave %s; nothing was changed", fault)
}

// changes returns what leads from the batch's base to the head. A session's own writes never clash with it.
func (e *edit) changes() []abi.Change {
	changes := make([]abi.Change, len(e.since))
	for i, r := range e.since {
		changes[i] = abi.Change{Version: r.Version, Moves: r.Effects.Moves}
		if !e.isOwn(r) {
			changes[i].Written = r.Effects.Written
		}
	}
	return changes
}

func (e *edit) conflictsOf(clashes []abi.Clash) []Conflict {
	conflicts := make([]Conflict, len(clashes))
	for i, clash := range clashes {
		// The sandbox has checked that the version is one of these.
		place, _ := slices.BinarySearchFunc(e.since, clash.Version, compareVersion)
		conflicts[i] = Conflict{
			Version: clash.Version, ActorLabel: e.since[place].Author(),
			Command: new(clash.Command), Message: clash.Message, Gone: clash.Region == nil,
		}
		if clash.Region != nil {
			conflicts[i].Region = *clash.Region
		}
	}
	return conflicts
}
