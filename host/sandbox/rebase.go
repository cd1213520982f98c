package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// ErrTooManyChanges is Rebase's answer to more than an engine may be given.
var ErrTooManyChanges = tooLarge("what has changed since the batch's base", abi.MaxChangesBytes)

// Rebase rewrites a batch for the open document, which the changes led to, or returns what clashes.
func (i *Instance) Rebase(actor Actor, changes []abi.Change, batch []byte) ([]byte, []abi.Clash, error) {
	encoded, _ := json.Marshal(append([]abi.Change{}, changes...)) //nolint:errchkjson // Plain data always encodes.
	if len(encoded) > abi.MaxChangesBytes {
		return nil, nil, ErrTooManyChanges
	}
	body := slices.Concat([]byte(`{"changes":`), encoded, []byte(`,"commands":`), batch, []byte("}"))
	reply, err := i.call(abi.Rebase, abi.Frame{Header: actor.header(), Body: body}, nil, func(p *reply) error {
		return p.checkRebased(changes)
	})
	return reply.body, reply.clashes, err
}

func (p *reply) checkRebased(changes []abi.Change) error {
	given := map[int64]bool{}
	for _, change := range changes {
		given[change.Version] = true
	}
	for _, clash := range p.clashes {
		if !given[clash.Version] {
			return fmt.Errorf("a clash names version %d, which is not among the changes", clash.Version)
		}
	}
	if len(p.clashes) > 0 {
		return nil
	}
	r := jsonio.NewReader(p.body)
	for r.Array(); r.Element(); {
		r.Raw()
	}
	if err := r.End(); err != nil {
		return fmt.Errorf("the rebased commands: %w", err)
	}
	return nil
}

func (p *reply) readClash(r *jsonio.Reader) (clash abi.Clash) {
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "command":
			clash.Command = int(r.Int(0, abi.MaxBatchCommands-1))
		case "version":
			clash.Version = r.Int(0, maxSafeInteger)
		case "region":
			clash.Region = new(p.readRegion(r))
		case "message":
			clash.Message = readMessage(r)
		default:
			r.Raw()
		}
	}
	if clash.Region == nil && clash.Message == "" {
		r.Fail("a clash has neither a region nor a message")
	}
	return clash
}

func (p *reply) readMove(r *jsonio.Reader) (move abi.Move) {
	hasFrom := false
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "from":
			move.From, hasFrom = p.readRegion(r), true
		case "to":
			move.To = new(p.readRegion(r))
		case "order":
			move.Order = append([]int32{}, readList(r, abi.MaxOrderedRows, readRow)...)
		case "kind":
			move.Kind = r.String()
		default:
			r.Raw()
		}
	}
	if !hasFrom || !move.Valid() {
		r.Fail("a move has none of the four forms")
	}
	return move
}

func readRow(r *jsonio.Reader) int32 { return int32(r.Int(0, math.MaxInt32)) }

func checkMoves(moves []abi.Move) error {
	rows := 0
	for _, move := range moves {
		rows += len(move.Order)
	}
	if rows > abi.MaxOrderedRows {
		return errors.New("its moves put more rows in order than the limit")
	}
	return nil
}
