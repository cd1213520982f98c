package guest

import (
	"math"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// WriteRegions writes an array of regions, as the standard regions query needs.
func WriteRegions(w *jsonio.Writer, regions []abi.Region) {
	w.BeginArray()
	for _, region := range regions {
		writeRegion(w, region)
	}
	w.EndArray()
}

func writeRegion(w *jsonio.Writer, region abi.Region) {
	w.BeginObject()
	w.Key("scope").String(region.Scope)
	if region.Box != nil {
		writeIntegers(w.Key("box"), region.Box[:])
	}
	w.EndObject()
}

func writeMoves(w *jsonio.Writer, moves []abi.Move) {
	w.BeginArray()
	for _, move := range moves {
		w.BeginObject()
		writeRegion(w.Key("from"), move.From)
		if move.To != nil {
			writeRegion(w.Key("to"), *move.To)
		}
		if move.Order != nil {
			writeIntegers(w.Key("order"), move.Order)
		}
		if move.Kind != "" {
			w.Key("kind").String(move.Kind)
		}
		w.EndObject()
	}
	w.EndArray()
}

func writeIntegers(w *jsonio.Writer, values []int32) {
	w.BeginArray()
	for _, value := range values {
		w.Int(int64(value))
	}
	w.EndArray()
}

// readRegion leaves a member that it does not know to unknown.
func readRegion(r *jsonio.Reader, unknown func()) (region abi.Region) {
	hasScope := false
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "scope":
			region.Scope, hasScope = r.String(), true
		case "box":
			edges := readIntegers(r)
			if len(edges) == len(abi.Box{}) {
				region.Box = (*abi.Box)(edges)
			} else {
				r.Fail("expected [top, left, bottom, right]")
			}
		default:
			unknown()
		}
	}
	if !hasScope || !region.Valid() {
		r.Fail("expected a scope, and perhaps a box of [top, left, bottom, right]")
	}
	return region
}

func readMove(r *jsonio.Reader) (move abi.Move) {
	skip := func() { r.Raw() }
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "from":
			move.From = readRegion(r, skip)
		case "to":
			move.To = new(readRegion(r, skip))
		case "order":
			move.Order = readIntegers(r)
		case "kind":
			move.Kind = r.String()
		default:
			skip()
		}
	}
	if !move.Valid() {
		r.Fail("a move is malformed")
	}
	return move
}

func readChange(r *jsonio.Reader) (change abi.Change) {
	skip := func() { r.Raw() }
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "version":
			change.Version = r.Int(0, maxSafeInteger)
		case "moves":
			for r.Array(); r.Element(); {
				change.Moves = append(change.Moves, readMove(r))
			}
		case "written":
			for r.Array(); r.Element(); {
				change.Written = append(change.Written, readRegion(r, skip))
			}
		default:
			skip()
		}
	}
	return change
}

func readIntegers(r *jsonio.Reader) (values []int32) {
	for r.Array(); r.Element(); {
		values = append(values, int32(r.Int(math.MinInt32, math.MaxInt32)))
	}
	return values
}
