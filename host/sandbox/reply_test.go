package sandbox_test

import (
	"bytes"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/sandbox"
)

const emptyHash = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

func frame(header, body string, attachments ...[]byte) []byte {
	return bytes.Join(abi.Frame{Header: []byte(header), Body: []byte(body), Attachments: attachments}.Parts(), nil)
}

func newParrot(t *testing.T, log *bytes.Buffer) *sandbox.Instance {
	box := newSandbox(t, sandbox.Config{LogOutput: true, Log: slog.New(slog.NewTextHandler(log, nil))})
	manifest := manifestOf(abi.TransferStdio, abi.Open, abi.Apply, abi.Query, abi.Import)
	return must(must(box.Load(manifest, assemble("parrot.wat"))).Instance(sandbox.Live))
}

func TestMalformedReplies(t *testing.T) {
	written := func(regions string) []byte { return frame(`{"size":1,"written":[`+regions+`]}`, "") }
	moved := func(moves string) []byte { return frame(`{"size":1,"written":[],"moves":[`+moves+`]}`, "") }
	for _, test := range []struct {
		call  abi.Call
		reply []byte
		cause string
	}{
		{abi.Open, []byte("x"), "no count of parts"},
		{abi.Open, frame("{}", "")[:13], "ends inside part 1"},
		{abi.Open, append(frame("{}", ""), 0), "follow the frame"},
		{abi.Open, frame("[]", ""), "expected an object"},
		{abi.Open, frame("{\"a\":\"\xff\"}", ""), "UTF-8"},
		{abi.Open, frame("{}", "unasked"), "the limits are"},
		{abi.Open, frame(`{"blobs":["../secret"]}`, ""), "hex digits"},
		{abi.Open, frame(`{"blobs":["`+emptyHash[:30]+"/../"+emptyHash[34:]+`"]}`, ""), "hex digits"},
		{abi.Open, frame(`{"notes":[{"kind":"odd","message":"m"}]}`, ""), "known kind"},
		{abi.Open, frame(`{"error":{"code":"odd","message":"m"}}`, ""), "known code"},
		{abi.Apply, frame(`{"written":[]}`, ""), "lacks"},
		{abi.Apply, frame(`{"size":1}`, ""), "lacks"},
		{abi.Apply, frame(`{"written":[],"size":-1}`, ""), "whole number"},
		{abi.Apply, written(`{"scope":"s","box":[2,1,1,1]}`), "box is empty"},
		{abi.Apply, written(`{"box":[1,1,1,1]}`), "no scope"},
		{abi.Apply, written(`{"scope":"s","box":[1,1,1]}`), "four edges"},
		{abi.Apply, written(`{"scope":"` + strings.Repeat("s", abi.MaxScopeBytes+1) + `"}`), "limit of 256 bytes"},
		{abi.Apply, written(strings.Repeat("{},", abi.MaxRegions) + "{}"), "limit of 20000 items"},
		{abi.Apply, moved(`{"to":{"scope":"s"}}`), "four forms"},
		{abi.Apply, moved(`{"from":{"scope":"s","box":[0,0,0,0]},"order":[]}`), "four forms"},
		{abi.Apply, moved(`{"from":{"scope":"s","box":[0,0,0,0]},"to":{"scope":"s","box":[0,0,0,2147483648]}}`), "whole number"},
		{abi.Apply, frame(`{"needs":["`+emptyHash+`"]}`, ""), "cannot have"},
		{abi.Query, frame(`{"needs":["elsewhere:a"]}`, ""), "hex digits"},
		{abi.Query, frame("{}", ""), "expected a JSON value"},
		{abi.Query, frame("{}", `{},"injected":1`), "after the JSON value"},
		{abi.Import, frame(`{"blobs":["`+emptyHash+`"]}`, ""), "attaches 0"},
		{abi.Import, frame(`{"blobs":["`+emptyHash+`"]}`, "", []byte("other")), "does not have the hash"},
	} {
		var log bytes.Buffer
		var err error
		parrot := newParrot(t, &log)
		switch test.call {
		case abi.Apply:
			_, err = parrot.Apply(abi.Moment{}, test.reply)
		case abi.Query:
			_, err = parrot.Query(test.reply)
		case abi.Import:
			_, _, err = parrot.Import(abi.Conversion{}, test.reply)
		default:
			_, err = parrot.Open(test.reply)
		}
		wantFault(t, err, sandbox.FaultMalformed, string(test.call))
		if parrot.Resume() || !strings.Contains(log.String(), test.cause) {
			t.Errorf("want a closed instance and %q in the log, which has %s", test.cause, &log)
		}
	}
}

func TestRepliesAreReadWhole(t *testing.T) {
	parrot := newParrot(t, new(bytes.Buffer))
	got := must(parrot.Apply(abi.Moment{}, frame(`{"written":[{"scope":"s","box":[-1,2,3,4],"later":1}],"changed":[{"scope":""}],
		"uses":["t"],"blobs":["`+emptyHash+`"],"size":9,"later":{}}`, "")))
	want := abi.Applied{
		Written: []abi.Region{{Scope: "s", Box: &abi.Box{-1, 2, 3, 4}}}, Changed: []abi.Region{{}},
		Uses: []string{"t"}, Blobs: []string{emptyHash}, Size: 9,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	_, err := parrot.Open(frame(`{"error":{"code":"ambiguous","message":"x`+strings.Repeat("é", 5000)+`"}}`, ""))
	wantRefusal(t, err, abi.Ambiguous, "x"+strings.Repeat("é", 1023)+"…")
}
