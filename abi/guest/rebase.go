package guest

import (
	"iter"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// Rebase is a batch that was made on an older version, on its way to the open document.
type Rebase struct {
	// Changes is what others have done since that version, oldest first.
	Changes []abi.Change

	actor    *abi.Actor
	commands []byte
	// current counts the commands from 0.
	current int
	kept    jsonio.Writer
	clashes []abi.Clash
	err     error
}

// Commands yields the batch's commands in order. Read only the fields that hold addresses: apply checks the rest.
func (b *Rebase) Commands() iter.Seq[*Args] {
	return func(yield func(*Args) bool) {
		r := jsonio.NewReader(b.commands)
		b.current = 0
		for r.Array(); r.Element(); b.current++ {
			command := &Args{Actor: b.actor}
			if err := command.read(r); err != nil {
				b.err = prefixed(err, "command %d", b.current+1)
				return
			}
			more := yield(command)
			if command.err != nil {
				b.err = prefixed(command.err, "command %d (%.64s)", b.current+1, command.Kind)
			}
			if !more || b.err != nil {
				return
			}
		}
	}
}

// Keep adds a command to the rewritten batch, with its fields as they now are. A command may be kept several times.
func (b *Rebase) Keep(command *Args) {
	b.kept.BeginObject()
	for _, f := range command.fields {
		b.kept.Key(string(f.name)).Raw(f.value)
	}
	b.kept.EndObject()
}

// Clash reports that the current command cannot be carried out. One clash refuses the whole batch.
func (b *Rebase) Clash(clash abi.Clash) {
	clash.Command = b.current
	if len(b.clashes) < abi.MaxClashes {
		b.clashes = append(b.clashes, clash)
	}
}

// Follow returns where a region that the current command writes is now.
// If others have removed it, scattered it or written there, Follow reports the clash and returns false.
func (b *Rebase) Follow(region abi.Region) (abi.Region, bool) {
	var writtenAt int64
	for _, change := range b.Changes {
		pieces := abi.Carry([]abi.Region{region}, change.Moves)
		if len(pieces) != 1 {
			b.Clash(abi.Clash{Version: change.Version, Message: "what this command changes is gone, or no longer in one piece"})
			return region, false
		}
		region = pieces[0]
		if slices.ContainsFunc(change.Written, region.Meets) {
			writtenAt = change.Version
		}
	}
	if writtenAt != 0 {
		b.Clash(abi.Clash{Version: writtenAt, Region: &region})
	}
	return region, writtenAt == 0
}

// Set gives a field of a command the value that write writes, for Rebase.Keep.
func (a *Args) Set(name string, write func(*jsonio.Writer)) {
	var value jsonio.Writer
	write(&value)
	set := field{name: []byte(name), value: value.Buffer, used: true}
	if f := a.find(name); f != nil {
		*f = set
	} else {
		a.fields = append(a.fields, set)
	}
}

// Clone returns a command with the same fields, none of them read yet.
func (a *Args) Clone() *Args {
	clone := &Args{Kind: a.Kind, Actor: a.Actor, fields: slices.Clone(a.fields)}
	for i := range clone.fields {
		clone.fields[i].used = string(clone.fields[i].name) == "kind"
	}
	return clone
}

// SetString is Set for text.
func (a *Args) SetString(name, value string) { a.Set(name, func(w *jsonio.Writer) { w.String(value) }) }

// SetInt is Set for a whole number.
func (a *Args) SetInt(name string, value int) {
	a.Set(name, func(w *jsonio.Writer) { w.Int(int64(value)) })
}

// RebaseBatch rewrites a JSON array of commands for doc as it is after the changes, or returns the clashes.
func RebaseBatch(doc Rebaser, changes []abi.Change, commands []byte) ([]byte, []abi.Clash, error) {
	batch := &Rebase{Changes: changes, actor: new(abi.Actor), commands: commands}
	return batch.run(doc)
}

func (b *Rebase) run(doc Rebaser) ([]byte, []abi.Clash, error) {
	b.kept.BeginArray()
	err := doc.Rebase(b)
	b.kept.EndArray()
	switch {
	case b.err != nil:
		return nil, nil, b.err
	case err != nil:
		return nil, nil, asRefusal(err)
	case len(b.clashes) > 0:
		return nil, b.clashes, nil
	case len(b.kept.Buffer) > abi.MaxBatchBytes:
		return nil, nil, abi.Refuse(abi.TooLarge, "the rebased batch passes the limit of %d MiB", abi.MaxBatchBytes>>20)
	}
	return b.kept.Buffer, nil, nil
}

func answerRebase(doc Rebaser, actor *abi.Actor, body []byte, header *jsonio.Writer) (abi.Frame, error) {
	batch := &Rebase{actor: actor}
	r := jsonio.NewReader(body)
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "changes":
			for r.Array(); r.Element(); {
				batch.Changes = append(batch.Changes, readChange(r))
			}
		case "commands":
			batch.commands = r.Raw()
		default:
			r.Raw()
		}
	}
	if err := r.End(); err != nil {
		return abi.Frame{}, err
	}
	if len(batch.commands) == 0 || batch.commands[0] != '[' {
		return abi.Frame{}, abi.Refuse(abi.Invalid, "the commands to rebase must be an array")
	}
	commands, clashes, err := batch.run(doc)
	if len(clashes) > 0 {
		writeClashes(header.Key("clashes"), clashes)
	}
	return abi.Frame{Body: commands}, err
}

func writeClashes(w *jsonio.Writer, clashes []abi.Clash) {
	w.BeginArray()
	for _, clash := range clashes {
		w.BeginObject()
		w.Key("command").Int(int64(clash.Command))
		w.Key("version").Int(clash.Version)
		if clash.Region != nil {
			writeRegion(w.Key("region"), *clash.Region)
		}
		if clash.Message != "" {
			w.Key("message").String(clash.Message)
		}
		w.EndObject()
	}
	w.EndArray()
}
