package soak

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// traffic is the clients of one document, and everything that they asked and were told.
type traffic struct {
	api.OnPage
	t       *testing.T
	hosts   []*host
	began   time.Time
	ending  chan struct{}
	clients sync.WaitGroup
	// volunteers takes the host of an editor that has the lease, and will now keep it until it is refused.
	volunteers chan *host

	mutex   sync.Mutex
	history []operation
}

// perform sends a request and records it, unless the answer says that nothing was tried. It then has no outcome.
func (tr *traffic) perform(o operation, send func(*operation) error) operation {
	o.sent = time.Since(tr.began)
	err := send(&o)
	o.answered = time.Since(tr.began)
	switch {
	case err == nil:
		o.outcome = done
	case problem.Is(err, lease.Held) || problem.Is(err, lease.Stale) || o.action == save && problem.Is(err, "precondition_failed"):
		o.outcome = refused
	case errors.Is(err, syscall.ECONNREFUSED) || problem.Is(err, store.Unavailable):
		return o
	case problem.Of(err) != nil && !problem.Is(err, "outcome_unknown"):
		tr.t.Errorf("%s of %s: %s: %v", o.action, tr.Page, problem.Of(err).Code, err)
		return o
	case o.action == read:
		return o
	default:
		o.outcome = unknown
	}
	tr.mutex.Lock()
	defer tr.mutex.Unlock()
	tr.history = append(tr.history, o)
	return o
}

func (tr *traffic) count(matches func(operation) bool) (count int) {
	tr.mutex.Lock()
	defer tr.mutex.Unlock()
	for _, o := range tr.history {
		if matches(o) {
			count++
		}
	}
	return count
}

func (tr *traffic) read(through *host) operation {
	return tr.perform(operation{action: read}, func(o *operation) (err error) {
		o.version, o.text, err = through.owner().readLatest(tr.OnPage)
		return err
	})
}

func (tr *traffic) edit(through *host, text string) operation {
	return tr.perform(operation{action: edit, text: text}, func(o *operation) error {
		receipt, err := call(through.owner(), api.Edit, setting(tr.OnPage, text, latestKey, text))
		o.version = receipt.Version
		return err
	})
}

const (
	longestRest = 30 * time.Millisecond
	// impatience is how long a client waits before it tries another host. It still hears the first one's answer.
	impatience = time.Second
)

// roam reads and edits through any host, and repeats an edit with no answer under its id.
func (tr *traffic) roam(name string) {
	dice := newDice(tr.Page, name)
	waiting := make([]atomic.Bool, len(tr.hosts))
	for number := 0; !isClosed(tr.ending); dice.sleepUpTo(longestRest) {
		chosen, reads, text := dice.IntN(len(tr.hosts)), dice.IntN(2) == 0, fmt.Sprintf("%s-%d", name, number)
		if waiting[chosen].Swap(true) {
			continue
		}
		answers := make(chan operation, 1)
		tr.clients.Go(func() {
			defer waiting[chosen].Store(false)
			if reads {
				answers <- tr.read(tr.hosts[chosen])
			} else {
				answers <- tr.edit(tr.hosts[chosen], text)
			}
		})
		select {
		case o := <-answers:
			if !reads && (o.outcome == done || o.outcome == refused) {
				number++
			}
		case <-time.After(impatience):
		}
	}
}

// saver is an editor that uses one host.
type saver struct {
	*traffic
	editor editor
	number int
	host   *host
	dice   dice
	saves  int
}

func (s *saver) run() {
	for ; !isClosed(s.ending); s.dice.sleepUpTo(4 * longestRest) {
		got := s.perform(operation{action: acquire, editor: s.number}, func(o *operation) (err error) {
			o.generation, err = s.editor.acquire(s.host.owner())
			return err
		})
		if got.outcome == done {
			s.hold(got.generation)
		}
	}
}

func (s *saver) hold(generation lease.Number) {
	saves := 1 + s.dice.IntN(3)
	select {
	case s.volunteers <- s.host:
		saves = -1
	default:
	}
	for last := s.read(s.host); saves != 0 && last.outcome == done && !isClosed(s.ending); saves-- {
		last = s.save(generation, last.version)
	}
	s.perform(operation{action: release, editor: s.number, generation: generation}, func(*operation) error {
		_, err := call(s.host.owner().withAdmission(s.editor.admission), api.ReleaseLease, api.OnLease{OnPage: s.OnPage, Generation: generation})
		return err
	})
}

// save sends one attempt until it has an answer.
func (s *saver) save(generation, base lease.Number) operation {
	s.saves++
	text := fmt.Sprintf("saver-%d-%d", s.number, s.saves)
	for {
		got := s.perform(operation{action: save, text: text, editor: s.number, generation: generation, base: base}, func(o *operation) error {
			saved, err := s.editor.save(s.host.owner(), s.editor.capture(generation, base, text, text))
			o.version = saved.Version
			return err
		})
		if slices.Contains([]outcome{done, refused}, got.outcome) || isClosed(s.ending) {
			return got
		}
		s.dice.sleepUpTo(longestRest)
	}
}

// startTraffic creates a document with three roaming clients and, if it is leased, an editor on each host.
func startTraffic(t *testing.T, hosts []*host, slug string, leased bool) *traffic {
	tr := &traffic{t: t, hosts: hosts, began: time.Now(), ending: make(chan struct{}), volunteers: make(chan *host)}
	tr.OnPage = hosts[0].owner().create("notes", slug)
	t.Cleanup(tr.end)
	for i, h := range hosts {
		tr.clients.Go(func() { tr.roam(fmt.Sprint("roamer-", i)) })
		if leased {
			tr.clients.Go((&saver{traffic: tr, editor: h.owner().admit(tr.OnPage), number: i + 1, host: h, dice: newDice(slug, i)}).run)
		}
	}
	return tr
}

func (tr *traffic) end() {
	if !isClosed(tr.ending) {
		close(tr.ending)
	}
	tr.clients.Wait()
}

// awaitWrites waits until a few writes that are sent from now on have been acknowledged.
func (tr *traffic) awaitWrites(kind action) {
	since := time.Since(tr.began)
	await(tr.t, fmt.Sprintf("%s takes a %s", tr.Page, kind), func() bool {
		return tr.count(func(o operation) bool { return o.action == kind && o.outcome == done && o.sent > since }) >= 5
	})
}
