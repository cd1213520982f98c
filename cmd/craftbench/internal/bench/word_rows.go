package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/crafthost/crafthost/cmd/craftbench/internal/sample"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/store/datadir"
)

var (
	onManuscript = api.OnPage{Page: "manuscript"}
	sentence     = regexp.MustCompile(`[A-Z][a-z ]+\. `)
)

// manuscript is a Word document of 1 MiB, which an editor holds and saves whole.
type manuscript struct {
	*server
	bound  api.Bound
	native []byte
	prose  *sample.Prose
	random *rand.Rand
}

func (s *session) manuscript() *manuscript {
	const size, trialWords = 1 << 20, 50_000
	m := &manuscript{server: s.host(s.built("word")), prose: sample.NewProse(), random: rand.New(rand.NewPCG(3, 4))}
	m.create("trial", "word", "trial.docx", must(sample.DOCX(trialWords)))
	words := trialWords * size / len(m.read(api.OnPage{Page: "trial"}, 1))
	m.create("source", "word", "source.docx", must(sample.DOCX(words)))
	m.native = m.read(api.OnPage{Page: "source"}, 1)

	created := call(m.server, api.CreatePage, panel.Draft{Spec: named(onManuscript.Page)})
	opened := call(m.server, api.Initialize, api.Initialization{OnPage: onManuscript, ApplicationID: "word", Bytes: m.native})
	m.Admission = opened.Token
	m.bound = api.Bound{Generation: opened.Generation, BaseVersion: opened.Version, Binding: document.Binding{
		WorkspaceID: call(m.server, api.ListWorkspaces, route.None{})[0].ID, PageID: created.ID,
		ApplicationID: "word", EnginePin: opened.EnginePin, SessionID: opened.SessionID,
	}}
	return m
}

func (h *server) read(on api.OnPage, version lease.Number) []byte {
	return call(h, api.Export, api.Exporting{OnVersion: api.OnVersion{OnPage: on, Version: version}, FileName: "native.json"}).Bytes
}

// revise changes one sentence, saves the document, and returns how long the save took.
func (m *manuscript) revise() float64 {
	from := m.random.IntN(len(m.native) * 9 / 10)
	found := sentence.FindIndex(m.native[from:])
	m.native = slices.Concat(m.native[:from+found[0]], []byte(m.prose.Sentence()), m.native[from+found[1]:])
	call(m.server, api.RenewLease, api.OnLease{OnPage: onManuscript, Generation: m.bound.Generation})
	attempt := api.Attempt{Bound: m.bound, AttemptID: fmt.Sprintf("save-%06d", m.bound.BaseVersion), Snapshot: document.Snapshot{
		EditorRevision: m.bound.BaseVersion.String(), ContentHash: history.ContentHash(m.native),
	}}
	return timed(func() {
		m.bound.BaseVersion = call(m.server, api.Save, api.Saving{OnPage: onManuscript, Attempt: attempt, Bytes: m.native}).Version
	})
}

func (m *manuscript) checkVersion(version lease.Number, native []byte) {
	require(bytes.Equal(m.read(onManuscript, version), native), "version %d is not what was saved", version)
}

func wordSave(s *session) (ours, theirs float64) {
	m := s.manuscript()
	ours, theirs = s.compare(41, m.revise, repeated(1, func() {
		var decoded any
		check(json.Unmarshal(m.native, &decoded))
		file := must(os.Create(s.file("saved.json")))
		defer file.Close()
		must(file.Write(m.native))
		check(file.Sync())
	}))
	m.checkVersion(m.bound.BaseVersion, m.native)
	return ours, theirs
}

// historySize counts the whole database, with its indexes, receipts and audit rows.
func historySize(s *session) (ours, theirs float64) {
	const saves, checkEvery = 2000, 97
	m, encoder := s.manuscript(), must(zstd.NewWriter(nil))
	kept := map[lease.Number][]byte{}
	var alone int64
	for save := range saves {
		m.revise()
		if alone += int64(len(encoder.EncodeAll(m.native, nil))); save%checkEvery == 0 {
			kept[m.bound.BaseVersion] = m.native
		}
	}
	for version, native := range kept {
		m.checkVersion(version, native)
	}
	m.stop()
	return toMebibytes(must(os.Stat(m.data.Path(datadir.Database))).Size()), toMebibytes(alone)
}
