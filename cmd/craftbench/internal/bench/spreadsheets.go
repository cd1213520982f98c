package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/cmd/craftbench/internal/sample"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// spreadsheet is an engine with one workbook. Its times are milliseconds.
type spreadsheet interface {
	// define gives it the inputs, and says whether an index would help.
	define(inputs sample.Grid, indexed bool)
	// load builds and calculates the workbook afresh.
	load() float64
	// set enters each value in turn, and returns the median time.
	set(at sample.Cell, values []float64) float64
}

var asCSV = abi.Conversion{Format: "csv"}

func setCell(at sample.Cell, value float64) []byte {
	return fmt.Appendf(nil, `[{"kind":"cell.set","sheet":"Sheet1","cell":"%s","input":"%v"}]`, at, value)
}

// ourSheet is the Sheet package in the sandbox.
type ourSheet struct {
	box      *sandbox.Sandbox
	engine   *sandbox.Engine
	instance *sandbox.Instance
	file     []byte
}

func (s *session) ourSheet() *ourSheet {
	pkg, sheet := s.built("sheet"), &ourSheet{}
	sheet.box, sheet.engine = s.load(pkg.Manifest, pkg.Module())
	return sheet
}

func (o *ourSheet) define(inputs sample.Grid, _ bool) { o.file = inputs.CSV() }

func (o *ourSheet) load() float64 {
	if o.instance != nil {
		o.instance.Close()
	}
	return timed(func() {
		o.instance = must(o.engine.Instance(sandbox.Live))
		_, _, err := o.instance.Import(asCSV, o.file)
		check(err)
	})
}

// member is an actor such as a host sends with every edit.
var member = sandbox.EncodeActor(abi.Actor{
	ID: store.NewID("usr"), Kind: abi.Human, Rights: []abi.Right{abi.RightView, abi.RightExport, abi.RightWrite},
})

func (o *ourSheet) set(at sample.Cell, values []float64) float64 {
	times := make([]float64, len(values))
	for i, value := range values {
		batch := setCell(at, value)
		times[i] = timed(func() { must(o.instance.ApplyAs(member, abi.Moment{}, batch)) })
	}
	return median(times)
}

func (o *ourSheet) values() sample.Grid {
	file, _, err := o.instance.Export(asCSV, nil)
	return must(sample.ReadCSV(must(file, err)))
}

// peerSheet is an engine in Node, driven through testdata/peers/sheets.js.
type peerSheet struct {
	requests io.Writer
	replies  *json.Decoder
	// tolerance is the part of a value by which it may differ from ours.
	tolerance float64
}

type peerReply struct {
	Times  []time.Duration
	Values sample.Grid
	Bytes  int64
}

// hyperFormula rounds its values a little.
func (s *session) hyperFormula() *peerSheet { return s.peerSheet("hyperformula", 1e-9) }

// ironCalc gives out only what a cell displays.
func (s *session) ironCalc() *peerSheet { return s.peerSheet("ironcalc", 1e-5) }

func (s *session) peerSheet(engine string, tolerance float64) *peerSheet {
	dir := s.testdata("peers")
	npm := func(args ...string) []string { return append([]string{"--prefix", dir}, args...) }
	if program := s.peerProgram("npm", "nodejs", "npm"); s.command(program, npm("ls")...).Run() != nil {
		s.output(s.command(program, npm("ci", "--ignore-scripts", "--no-audit", "--no-fund")...))
	}
	node := s.command("node", "--expose-gc", s.testdata("peers/sheets.js"), engine)
	node.Stderr = os.Stderr
	peer := &peerSheet{requests: must(node.StdinPipe()), replies: json.NewDecoder(must(node.StdoutPipe())), tolerance: tolerance}
	s.background(node)
	return peer
}

func (p *peerSheet) ask(request map[string]any) (reply peerReply) {
	check(json.NewEncoder(p.requests).Encode(request))
	err := p.replies.Decode(&reply)
	require(err == nil, "the peer gave no reply to %s: %w", request["kind"], err)
	return reply
}

func (p *peerSheet) time(request map[string]any) float64 {
	var times []float64
	for _, each := range p.ask(request).Times {
		times = append(times, toMilliseconds(each))
	}
	return median(times)
}

func (p *peerSheet) define(inputs sample.Grid, indexed bool) {
	p.ask(map[string]any{"kind": "define", "inputs": inputs, "indexed": indexed})
}

func (p *peerSheet) load() float64 { return p.time(map[string]any{"kind": "load"}) }

func (p *peerSheet) set(at sample.Cell, values []float64) float64 {
	return p.time(map[string]any{"kind": "set", "row": at.Row, "column": at.Column, "values": values})
}

func (p *peerSheet) agreeWith(ours *ourSheet) {
	check(ours.values().Compare(p.ask(map[string]any{"kind": "values"}).Values, p.tolerance))
}

func (p *peerSheet) liveBytes() int64 { return p.ask(map[string]any{"kind": "memory"}).Bytes }
