package events

import (
	"cmp"
	"hash/crc32"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	// A peer is listed for this long after its last report.
	peerLifetime = 15 * time.Second
	// Past these, a newcomer sees the others and is not listed.
	maxPeers, maxPeersOfOnePerson = 100, 8
	reportsPerSecond, reportBurst = 10, 20
	// gathering is how long changes collect before the streams wake, each of which then checks its authority.
	gathering = 100 * time.Millisecond
)

// White text can be read on each of these.
var colors = []string{
	"#1f5fbf", "#c2410c", "#15803d", "#9333ea", "#be185d", "#0f766e", "#a16207", "#4338ca", "#b91c1c", "#57534e",
}

var errTooManyReports = problem.New(http.StatusTooManyRequests, "rate_limited",
	"an admission may report its presence %d times a second", reportsPerSecond).With(problem.RetryAfter, 1)

// rooms holds who is in each document, on any host. It exists only in memory.
type rooms struct {
	mutex  sync.Mutex
	byPage map[string]*room
}

type room struct {
	reports  map[string]report
	limiters map[string]*rate.Limiter
	streams  map[*store.Listener]bool
	waking   bool
}

func (r *rooms) of(pageID string) *room {
	if r.byPage == nil {
		r.byPage = map[string]*room{}
	}
	if r.byPage[pageID] == nil {
		r.byPage[pageID] = &room{
			reports: map[string]report{}, limiters: map[string]*rate.Limiter{}, streams: map[*store.Listener]bool{},
		}
	}
	return r.byPage[pageID]
}

// watch makes a listener ready after each change in a room, until stop is called.
func (r *rooms) watch(pageID string, listener *store.Listener) (stop func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	room := r.of(pageID)
	room.streams[listener] = true
	return func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		delete(room.streams, listener)
	}
}

// enter gives a report of this host's its colour, and lists it if there is space.
func (r *rooms) enter(own *report) (listed bool, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	room := r.of(own.PageID)
	others := room.others(own.ID, own.At)
	same := slices.DeleteFunc(slices.Clone(others), func(p Peer) bool { return p.ActorID != own.ActorID })
	if len(others) >= maxPeers || len(same) >= maxPeersOfOnePerson {
		return false, nil
	}
	if room.limiters[own.ID] == nil {
		room.limiters[own.ID] = rate.NewLimiter(reportsPerSecond, reportBurst)
	}
	if !room.limiters[own.ID].AllowN(time.UnixMilli(int64(own.At)), 1) {
		return false, errTooManyReports
	}
	before := room.reports[own.ID]
	own.At = max(own.At, before.At+1)
	own.Color = cmp.Or(before.Color, colorFor(own.ActorID, others))
	r.put(*own)
	return true, nil
}

// colorFor keeps a person's colour, and otherwise prefers one that nobody here has.
func colorFor(actorID string, others []Peer) string {
	taken := map[string]bool{}
	for _, peer := range others {
		if peer.ActorID == actorID {
			return peer.Color
		}
		taken[peer.Color] = true
	}
	usual := int(crc32.ChecksumIEEE([]byte(actorID)) % uint32(len(colors)))
	for _, color := range slices.Concat(colors[usual:], colors[:usual]) {
		if !taken[color] {
			return color
		}
	}
	return colors[usual]
}

// leave returns the report that says so. It is kept for a while, so that an earlier one cannot overtake it.
func (r *rooms) leave(pageID, id string) (last report, wasHere bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	last, found := r.of(pageID).reports[id]
	if !found || last.Left {
		return report{}, false
	}
	last.At++
	last.Left = true
	r.put(last)
	return last, true
}

// note takes in another host's report.
func (r *rooms) note(theirs report) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.put(theirs)
}

func (r *rooms) put(latest report) {
	room := r.of(latest.PageID)
	before := room.reports[latest.ID]
	if latest.At < before.At {
		return
	}
	room.reports[latest.ID] = latest
	repeated := before.isHere(latest.At) && !latest.Left && before.peer() == latest.peer()
	if repeated || room.waking {
		return
	}
	room.waking = true
	time.AfterFunc(gathering, func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		room.waking = false
		for listener := range room.streams {
			wake(listener)
		}
	})
}

// others lists who is in a room beside one peer.
func (r *rooms) others(pageID, id string, now clock.Time) []Peer {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.of(pageID).others(id, now)
}

func (r *room) others(id string, now clock.Time) []Peer {
	peers := []Peer{}
	for _, report := range r.reports {
		if report.ID != id && report.isHere(now) {
			peers = append(peers, report.peer())
		}
	}
	slices.SortFunc(peers, func(a, b Peer) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return peers
}

func (r report) isHere(now clock.Time) bool { return !r.Left && now.Sub(r.At) < peerLifetime }

// sweep frees what lapsed long ago. It leaves a margin, since reports bear the database's time and not this host's.
func (r *rooms) sweep(now clock.Time) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, room := range r.byPage {
		for id, report := range room.reports {
			if now.Sub(report.At) > 5*time.Minute {
				delete(room.reports, id)
				delete(room.limiters, id)
			}
		}
	}
	maps.DeleteFunc(r.byPage, func(_ string, room *room) bool { return len(room.reports)+len(room.streams) == 0 })
}
