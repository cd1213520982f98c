package soak

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/events"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

const (
	mebibyte = 1 << 20
	// leastPasses gives a slow machine enough samples.
	leastPasses = 20
	// Each pass closes one stream in this many, and opens it again.
	reconnectEvery = 50
	editorsAtOnce  = 4
)

func TestLongLoadGrowsNothing(t *testing.T) {
	t.Parallel()
	documents, budget, duration := scaled(1000, 50), scaled(512, 64), time.Duration(scaled(600, 1))*time.Second
	sheet := hosttest.Build(t, "packages/sheet")
	h := newHost(t, t.TempDir(), "--catalog", pkgtest.Catalog(t, sheet), "--total-memory", fmt.Sprint(budget, "MiB")).start().install(sheet)
	c, listeners := h.owner(), make([]*listener, documents)
	for i := range listeners {
		on := c.create("sheet", fmt.Sprint("sheet-", i))
		listeners[i] = &listener{OnPage: on, caller: c.withAdmission(must(c, api.Admit, on).Token)}
		listeners[i].connect()
	}
	var samples []sample
	began := time.Now()
	for pass := 0; pass < leastPasses || time.Since(began) < duration; pass++ {
		editEach(c, listeners, pass)
		for i := pass % reconnectEvery; i < documents; i += reconnectEvery {
			listeners[i].reconnect()
		}
		latest := scrape(c)
		if held := latest[`crafthost_guest_memory_bytes{application="sheet"}`]; held == 0 || held > float64(budget*mebibyte) {
			t.Fatalf("the engines hold %.0f bytes of a budget of %d MiB", held, budget)
		}
		samples = append(samples, latest)
	}
	t.Logf("%d documents and streams in %d MiB: %d edits in %v, each heard by its stream; %.0f evictions",
		documents, budget, documents*len(samples), time.Since(began).Round(time.Second), samples[len(samples)-1]["crafthost_guest_evictions_total"])
	checkLevel(t, samples)
	for _, l := range listeners {
		c.verifyDocuments(l.OnPage)
	}
	c.verifyJournal()
}

// editEach edits every document once, and waits until every stream has said so.
func editEach(c caller, listeners []*listener, pass int) {
	var editors errgroup.Group
	editors.SetLimit(editorsAtOnce)
	commands := json.RawMessage(fmt.Sprintf(`[{"kind":"cell.set","sheet":"Sheet1","cell":"A%d","input":"=%d+SUM(B1:B9)"}]`, pass%10+1, pass))
	for _, l := range listeners {
		editors.Go(func() error {
			_, err := call(c, api.Edit, api.Commands{OnPage: l.OnPage, Commands: commands})
			return err
		})
	}
	pkgtest.Expect(c.t, editors.Wait())
	for _, l := range listeners {
		await(c.t, l.Page+"'s stream announces the edit", func() bool { return l.heard.Load() == int64(pass+2) })
	}
}

// listener is an admission's event stream.
type listener struct {
	api.OnPage
	caller
	// heard is the latest version announced.
	heard  atomic.Int64
	hangUp context.CancelFunc
}

func (l *listener) connect() {
	l.t.Helper()
	var ctx context.Context
	ctx, l.hangUp = context.WithCancel(l.t.Context())
	var response *http.Response
	await(l.t, "the admission's last stream has ended", func() bool {
		var err error
		if response, err = l.Send(ctx, api.DocumentEvents.Spec, &l.OnPage); !problem.Is(err, "stream_open") { //nolint:bodyclose // Its reader does.
			pkgtest.Expect(l.t, err)
		}
		return err == nil
	})
	go func() {
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			var commit events.Version
			if data, found := strings.CutPrefix(lines.Text(), "data: "); found && json.Unmarshal([]byte(data), &commit) == nil && commit.Version != 0 {
				l.heard.Store(int64(commit.Version))
			}
		}
	}()
}

func (l *listener) reconnect() {
	l.hangUp()
	l.connect()
}

// sample is one reading of the host's metrics, by name and labels.
type sample map[string]float64

func scrape(c caller) sample {
	request, err := http.NewRequestWithContext(c.t.Context(), http.MethodGet, c.Server+api.MetricsPath, nil)
	pkgtest.Expect(c.t, err)
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := c.HTTP.Do(request)
	pkgtest.Expect(c.t, err)
	defer response.Body.Close()
	values := sample{}
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		name, text, _ := strings.Cut(lines.Text(), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			values[name] = value
		}
	}
	return values
}

// gauges are what must not grow, each by more than its slack.
var gauges = []struct {
	name, metric string
	unit, slack  float64
}{
	{"goroutines", "go_goroutines", 1, 8},
	{"open files", "process_open_fds", 1, 8},
	// The collector's goal is twice the live heap, and has none of the heap's own sawtooth.
	{"live heap, MiB", "go_memstats_next_gc_bytes", 2 * mebibyte, 4},
	{"resident, MiB", "process_resident_memory_bytes", mebibyte, 16},
}

// checkLevel takes the first fifth of the samples as warm-up, and compares the medians of the second and the last.
func checkLevel(t *testing.T, samples []sample) {
	const parts = 5
	for _, gauge := range gauges {
		var medians [parts]float64
		for part := range medians {
			var values []float64
			for _, s := range samples[part*len(samples)/parts : (part+1)*len(samples)/parts] {
				values = append(values, s[gauge.metric]/gauge.unit)
			}
			slices.Sort(values)
			medians[part] = values[len(values)/2]
		}
		t.Logf("%-14s %7.1f", gauge.name, medians)
		// A short run ends before the caches are full.
		judged := gauge.unit == 1 || *percent >= 100
		if medians[1] == 0 || judged && medians[parts-1] > medians[1]+gauge.slack {
			t.Errorf("%s went from %.1f to %.1f", gauge.name, medians[1], medians[parts-1])
		}
	}
}
