package guest

import (
	"fmt"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// requestHeader has the fields of every call's header.
type requestHeader struct {
	abi.Conversion
	from, panel string
	// actor is JSON text, unless sameActor says that it is the last request's.
	actor     []byte
	sameActor bool
}

const maxSafeInteger = 1<<53 - 1

func (request *requestHeader) read(header, lastActor []byte) error {
	r := jsonio.NewReader(header)
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "time":
			request.Time = r.Int(-maxSafeInteger, maxSafeInteger)
		case "seed":
			request.Seed = r.Int(0, maxSafeInteger)
		case "format":
			request.Format = r.String()
		case "options":
			request.Options = map[string]string{}
			for r.Object(); r.Member(); {
				name := string(r.Key())
				request.Options[name] = r.String()
			}
		case "blobs":
			request.Blobs = r.Strings()
		case "from":
			request.from = r.String()
		case "actor":
			request.sameActor = r.Skip(lastActor)
			if !request.sameActor {
				request.actor = r.Raw()
			}
		case "panel":
			request.panel = r.String()
		default:
			r.Raw() // A later host may send more.
		}
	}
	return r.End()
}

func readActor(encoded []byte) (*abi.Actor, error) {
	actor := new(abi.Actor)
	if len(encoded) == 0 {
		return actor, nil
	}
	r := jsonio.NewReader(encoded)
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "id":
			actor.ID = r.String()
		case "kind":
			actor.Kind = abi.ActorKind(r.String())
		case "for":
			actor.For = r.String()
		case "accepted_by":
			actor.AcceptedBy = r.String()
		case "rights":
			for r.Array(); r.Element(); {
				actor.Rights = append(actor.Rights, abi.Right(r.String()))
			}
		case "roles":
			for r.Array(); r.Element(); {
				actor.Roles = append(actor.Roles, readRole(r))
			}
		default:
			r.Raw()
		}
	}
	return actor, r.End()
}

func readRole(r *jsonio.Reader) (role abi.Role) {
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "name":
			role.Name = r.String()
		case "origin":
			role.Origin = r.String()
		default:
			r.Raw()
		}
	}
	return role
}

func writeApplied(w *jsonio.Writer, applied *abi.Applied) {
	WriteRegions(w.Key("written"), applied.Written)
	WriteRegions(w.Key("aimed"), applied.Aimed) // Even when empty, which tells the host that there is no more.
	if len(applied.Moves) > 0 {
		writeMoves(w.Key("moves"), applied.Moves)
	}
	if len(applied.Changed) > 0 {
		WriteRegions(w.Key("changed"), applied.Changed)
	}
	if len(applied.Uses) > 0 {
		w.Key("uses").Strings(applied.Uses)
	}
	if len(applied.Outdates) > 0 {
		w.Key("outdates").Strings(applied.Outdates)
	}
	if len(applied.Blobs) > 0 {
		w.Key("blobs").Strings(applied.Blobs)
	}
	w.Key("size").Int(applied.Size)
	if len(applied.Result) > 0 {
		w.Key("result").Raw(applied.Result)
	}
}

func writeNotes(w *jsonio.Writer, notes []abi.Note) {
	if len(notes) == 0 {
		return
	}
	if kept := abi.MaxNotes - 1; len(notes) > abi.MaxNotes {
		rest := abi.Note{Kind: notes[kept].Kind, Message: fmt.Sprintf("and %d more notes", len(notes)-kept)}
		notes = append(notes[:kept:kept], rest)
	}
	w.Key("notes").BeginArray()
	for _, note := range notes {
		w.BeginObject()
		w.Key("kind").String(string(note.Kind))
		if note.Where != "" {
			w.Key("where").String(note.Where)
		}
		w.Key("message").String(note.Message)
		w.EndObject()
	}
	w.EndArray()
}

func writeRefusal(w *jsonio.Writer, refusal *abi.Refusal) {
	w.BeginObject()
	w.Key("code").String(string(refusal.Code))
	w.Key("message").String(refusal.Message)
	if len(refusal.Details) > 0 {
		w.Key("details").Raw(refusal.Details)
	}
	w.EndObject()
}

func writeNode(w *jsonio.Writer, node *abi.Node) {
	if node.Tag == "" {
		w.String(node.Text)
		return
	}
	w.BeginArray()
	w.String(node.Tag)
	w.BeginObject()
	for _, attribute := range node.Attributes {
		w.Key(attribute.Name).String(attribute.Value)
	}
	w.EndObject()
	for i := range node.Children {
		writeNode(w, &node.Children[i])
	}
	w.EndArray()
}
