package guest

import (
	"errors"
	"fmt"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// Apply runs a JSON array of commands on doc, all or nothing, for no actor.
func Apply(doc Document, now abi.Moment, batch []byte) (abi.Applied, error) {
	return apply(doc, now, batch, &Args{Actor: new(abi.Actor)})
}

func apply(doc Document, now abi.Moment, batch []byte, command *Args) (applied abi.Applied, err error) {
	doc.Begin(now)
	err = runCommands(doc, batch, command)
	if err == nil {
		applied, err = doc.Finish()
	}
	if err != nil {
		doc.Rollback()
		return abi.Applied{}, asRefusal(err)
	}
	return applied, nil
}

func runCommands(doc Document, batch []byte, command *Args) error {
	r := jsonio.NewReader(batch)
	number := 0
	for r.Array(); r.Element(); {
		number++
		if err := command.read(r); err != nil {
			return prefixed(err, "command %d", number)
		}
		if err := command.verdict(doc.Run(command)); err != nil {
			return prefixed(err, "command %d (%.64s)", number, command.Kind)
		}
	}
	return r.End()
}

// Query answers one JSON query about doc, for no actor.
func Query(doc Document, request []byte) ([]byte, error) {
	return queryAs(doc, new(abi.Actor), request)
}

func queryAs(doc Document, actor *abi.Actor, request []byte) ([]byte, error) {
	r := jsonio.NewReader(request)
	query := Args{Actor: actor}
	if err := query.read(r); err != nil {
		return nil, prefixed(err, "the query")
	}
	if err := r.End(); err != nil {
		return nil, prefixed(err, "the query")
	}
	var answer jsonio.Writer
	if err := query.verdict(doc.Query(&query, &answer)); err != nil {
		return nil, prefixed(err, "query %.64s", query.Kind)
	}
	if len(answer.Buffer) > abi.MaxAnswerBytes {
		return nil, abi.Refuse(abi.TooLarge, "the answer is larger than the limit of %d MiB; ask for less", abi.MaxAnswerBytes>>20)
	}
	return answer.Buffer, nil
}

// Snapshot returns doc's native bytes.
func Snapshot(doc Document) []byte {
	var native jsonio.Writer
	doc.Snapshot(&native)
	return native.Buffer
}

// verdict puts a wrong field before the handler's own error, which it usually caused.
func (a *Args) verdict(handled error) error {
	if handled != nil && a.err == nil {
		return handled
	}
	return a.Err()
}

func refusalOf(err error) *abi.Refusal {
	made := &abi.Refusal{Code: abi.Invalid, Message: err.Error()}
	if refusal, ok := errors.AsType[*abi.Refusal](err); ok {
		made.Code, made.Details = refusal.Code, refusal.Details
	}
	return made
}

// asRefusal leaves a request for blobs, files or names as it is.
func asRefusal(err error) error {
	if isNeed(err) {
		return err
	}
	return refusalOf(err)
}

func prefixed(err error, format string, args ...any) error {
	if isNeed(err) {
		return err
	}
	refusal := refusalOf(err)
	refusal.Message = fmt.Sprintf(format, args...) + ": " + refusal.Message
	return refusal
}
