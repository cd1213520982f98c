package main

import (
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
)

func (l *list) lieInApply(text string) (err error) {
	oversized := []byte(`"` + strings.Repeat("x", abi.MaxResultBytes) + `"`)
	switch text {
	case "lie sizes":
		l.applied.Moves = []abi.Move{{From: rows(0, 1), To: new(rows(5, 9))}}
	case "lie order":
		l.applied.Moves = []abi.Move{{From: rows(0, 1), Order: []int32{0, 7}}}
	case "lie inverted":
		l.applied.Moves = []abi.Move{{From: rows(3, 1)}}
	case "lie many":
		for range abi.MaxMoves + 1 {
			l.applied.Moves = append(l.applied.Moves, abi.Move{From: rows(0, 0)})
		}
	case "lie result":
		l.applied.Result = oversized
	case "lie details":
		err = &abi.Refusal{Code: abi.Conflict, Message: "no", Details: oversized}
	case "lie name":
		_, err = guest.Names("someone")
	case "lie again":
		err = guest.Blobs{}.Require([]string{abi.NeedFile + "engine.wasm"})
	case "lie file":
		_, err = guest.Files("../../crafthost.db")
	}
	return err
}

func lieInRebase(batch *guest.Rebase, command *guest.Args) {
	if !command.Has("text") {
		return
	}
	switch command.String("text") {
	case "lie elsewhere":
		command.SetInt("row", 0)
	case "lie approve":
		command.SetString("kind", "approve")
	case "lie unknown":
		command.SetString("kind", "erase")
	case "lie broken":
		command.Set("row", func(w *jsonio.Writer) { w.Raw([]byte("}{")) })
	case "lie version":
		batch.Clash(abi.Clash{Version: 999, Message: "someone did something"})
	}
}
