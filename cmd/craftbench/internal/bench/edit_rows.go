package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/cmd/craftbench/internal/sample"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/lease"
)

const (
	sheetCount = 8
	editedRows = 2000
	// gristMebibytes is the memory of one small open document in Grist, measured apart from this benchmark.
	gristMebibytes = 49
)

// editors is the clients of one server. Each sets a cell of its own, in one of a few ledgers, to -1, -2, -3 and so on.
// On the host they are a member whose right comes through a crew.
type editors struct {
	*server
	path         string // of a sheet's edits, with a verb for its slug
	firstVersion int
	edits        [clientCount]int
}

func slugOf(client int) string { return fmt.Sprint("sheet-", client%sheetCount) }

func cellOf(client int) sample.Cell { return sample.Cell{Row: editedRows - 1 - client/sheetCount} }

func (s *session) hostEditors(others ...*craftpkg.Package) *editors {
	e := &editors{server: s.host(append(others, s.built("sheet"))...), path: "/api/v1/pages/%s/craft/edits", firstVersion: 1}
	crew := access.GrantRequest{SubjectType: access.SubjectCrew, Subject: "editors", Level: access.LevelWrite}
	token := e.addCrewmate(crew.Subject)
	for sheet := range sheetCount {
		e.create(slugOf(sheet), "sheet", "ledger.csv", sample.Ledger(editedRows).CSV())
		call(e.server, api.IssueGrant, api.GrantChange{OnPage: api.OnPage{Page: slugOf(sheet)}, GrantRequest: crew})
	}
	e.Token = token
	return e
}

// addCrewmate makes a crew with one member, and returns their token.
func (h *server) addCrewmate(crew string) string {
	member := call(h, api.AddUser, access.Newcomer{Email: "editor@example.com", Token: true})
	call(h, api.CreateCrew, access.Naming{Slug: crew})
	call(h, api.AddToCrew, api.CrewMember{OnSubject: api.OnSubject{Slug: crew}, OnUser: api.OnUser{User: member.ID}})
	return member.Token
}

func (s *session) floorEditors() *editors { return &editors{server: s.floor(), path: "/edits/%s"} }

func (e *editors) next(client int) []byte {
	e.edits[client]++
	body := fmt.Appendf(nil, `{"commands":%s}`, setCell(cellOf(client), -float64(e.edits[client])))
	return e.send(http.MethodPost, fmt.Sprintf(e.path, slugOf(client)), body)
}

func (e *editors) edit(client int) { e.next(client) }

// checkVersions makes one more edit to each sheet, whose version must then count them all.
func (e *editors) checkVersions() {
	for sheet := range sheetCount {
		var receipt struct{ Version lease.Number }
		check(json.Unmarshal(e.next(sheet), &receipt))
		want := e.firstVersion
		for client := sheet; client < clientCount; client += sheetCount {
			want += e.edits[client]
		}
		require(int(receipt.Version) == want, "%s of %s is at version %d, not %d", slugOf(sheet), e.Server, receipt.Version, want)
	}
}

func (e *editors) checkSheets() {
	e.checkVersions()
	for client, count := range e.edits {
		file := call(e.server, api.Export, api.Exporting{OnVersion: api.OnVersion{OnPage: api.OnPage{Page: slugOf(client)}}, FileName: "values.csv"})
		got := must(sample.ReadCSV(file.Bytes))[cellOf(client).Row][0]
		require(count == 0 || got == strconv.Itoa(-count), "%s of %s is %s after %d edits", cellOf(client), slugOf(client), got, count)
	}
}

func (s *session) againstFloor(rounds int, side func(*editors) func() float64) (ours, theirs float64) {
	host, floor := s.hostEditors(), s.floorEditors()
	ours, theirs = s.compare(rounds, side(host), side(floor))
	host.checkSheets()
	floor.checkVersions()
	return ours, theirs
}

func editThroughput(s *session) (ours, theirs float64) {
	return s.againstFloor(5, func(e *editors) func() float64 { return throughput(e.edit) })
}

func editLatency(s *session) (ours, theirs float64) {
	return s.againstFloor(11, func(e *editors) func() float64 { return repeated(201, func() { e.edit(0) }) })
}

func editIsolation(s *session) (ours, theirs float64) {
	host := s.hostEditors(must(craftpkgtool.Build(s.ctx, s.testdata("guests/notes"))))
	host.create("looping", "notes", "", nil)
	undisturbed := throughput(host.edit)
	ours, theirs = s.compare(5, func() float64 {
		measured, stop := context.WithCancel(s.ctx)
		defer stop()
		looped := make(chan error, 1)
		go func() { looped <- host.loopUntil(measured) }()
		rate := undisturbed()
		stop()
		check(<-looped)
		return rate
	}, undisturbed)
	host.checkSheets()
	return ours, theirs
}

// loopUntil keeps a guest in an endless loop until ctx ends, and then waits for the host to stop it.
func (h *server) loopUntil(ctx context.Context) error {
	loop := api.Commands{OnPage: api.OnPage{Page: "looping"}, Commands: json.RawMessage(`[{"kind":"misbehave","how":"loop"}]`)}
	for ctx.Err() == nil {
		_, err := client.Call(h.ctx, &h.Client, api.Edit, loop)
		if refused, ok := errors.AsType[*problem.Problem](err); !ok || !strings.Contains(refused.Error(), "time limit") {
			return errors.Join(errors.New("the looping guest did not run into its time limit"), err)
		}
	}
	return nil
}

// openSheet creates a blank sheet and makes its first edit.
func (h *server) openSheet(number int) {
	slug := fmt.Sprint("new-", number)
	h.create(slug, "sheet", "", nil)
	receipt := call(h, api.Edit, api.Commands{OnPage: api.OnPage{Page: slug}, Commands: setCell(sample.Cell{}, 42)})
	require(receipt.Version == 2, "the first edit made version %d", receipt.Version)
}

// docOpen's peer starts the same module, as it was built, in Extism.
func docOpen(s *session) (ours, theirs float64) {
	pkg := s.built("sheet")
	host, peer, count := s.host(pkg), s.plugin(pkg.Module(), 0), 0
	return s.compare(11, repeated(9, func() { count++; host.openSheet(count) }), repeated(9, func() {
		instance := peer.start()
		peer.call(instance, abi.Ready, struct{}{}, nil)
		check(instance.Close(s.ctx))
	}))
}

// docMemory gives each document a small ledger and an edit, and measures the whole server.
func docMemory(s *session) (ours, theirs float64) {
	const warmUp, documents = 10, 200
	host, ledger := s.host(s.built("sheet")), sample.Ledger(20).CSV()
	// The garbage of compiling would be freed during the measurement, and hide what the documents add.
	host.openSheet(0)
	host.stop()
	host.start()
	var before int64
	for number := range warmUp + documents {
		if number == warmUp {
			before = host.memory()
		}
		slug := fmt.Sprint("small-", number)
		host.create(slug, "sheet", "ledger.csv", ledger)
		call(host, api.Edit, api.Commands{OnPage: api.OnPage{Page: slug}, Commands: setCell(sample.LedgerRate, 1.5)})
	}
	return toMebibytes(host.memory()-before) / documents, gristMebibytes
}

var proportionalSize = regexp.MustCompile(`(?m)^Pss: +(\d+) kB`)

// memory counts a page that several instances share once, as the resident size would not.
func (h *server) memory() int64 {
	summary, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", h.process))
	require(err == nil, "measuring a process's memory needs Linux: %w", err)
	return must(strconv.ParseInt(string(proportionalSize.FindSubmatch(summary)[1]), 10, 64)) << 10
}
