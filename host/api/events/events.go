// Package events runs the host's event streams. None carries content, but for the addresses in presence,
// and each checks its listener's authority again before everything that it sends.
package events

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// Heartbeat is how often a stream renews its lease and checks its authority.
const Heartbeat = 5 * time.Second

// maxPushes bounds the commits announced at once. They are hints, and a gap sends a client to the feed.
const maxPushes = 64

// Send writes one event. An empty name only keeps the connection alive.
type Send func(name string, data any) error

// Streams opens event streams.
type Streams struct {
	Store     *store.Store
	Leases    *lease.Keeper
	Heartbeat time.Duration
	// Announcers add the dialects' events to a document's stream.
	Announcers []Announcer
	// Stopping ends every stream when it is closed.
	Stopping <-chan struct{}
	rooms    rooms
}

// Retired is the last event of an admission.
type Retired struct {
	Reason string `json:"reason"`
	// Draft is "purge" only when a credential that is still good no longer reaches the page.
	Draft string `json:"draft"`
}

// Version says that the head has moved on to a durable version.
type Version struct {
	Version lease.Number `json:"version"`
	Epoch   int64        `json:"epoch"`
}

// Event is one event of a stream.
type Event struct {
	Name string
	Data any
}

// Announcer gives a dialect's event for a new version of any document.
type Announcer func(pageID string, revision history.Revision) Event

// documentStream is one admission's stream.
type documentStream struct {
	*Streams
	ref    lease.Ref
	send   Send
	pushed int64
	last   lease.Status
	// wasRevoked is set when the pin was revoked before the stream began, so that no editor is open on it.
	wasRevoked bool
	// proposals are the ids of the open ones that were last announced.
	proposals []string
	peers     []Peer
}

// Document streams an admission's lease status, new versions and presence until ctx ends or the
// admission is retired. While the admission holds the lease, the stream renews it.
func (s *Streams) Document(ctx context.Context, ref lease.Ref, send Send) (err error) {
	at, err := store.Reading(ctx, s.Store, func(tx *store.Tx) (lease.Handle, error) { return ref.Enter(tx, application.Closed, access.Observe) })
	if err != nil {
		return err
	}
	end, err := s.Leases.BeginStream(ctx, ref.Admission)
	if err != nil {
		return err
	}
	defer end()
	defer func() { err = errors.Join(err, s.Leases.Abandon(ctx, at)) }()
	notices := s.Store.Listen(at.PageID)
	defer notices.Close()
	defer s.disappear(ctx, at)
	defer s.rooms.watch(at.PageID, notices)()

	stream := &documentStream{Streams: s, ref: ref.Pinned(at), send: send, pushed: at.Content.Version, wasRevoked: at.Content.Revoked}
	return s.repeat(ctx, notices, func(beat bool) (bool, error) {
		notices.Take()
		return stream.step(ctx, beat)
	})
}

// While returns once check fails, ctx ends or the host stops. It checks again after each of the topic's notices.
func (s *Streams) While(ctx context.Context, topic string, check func(*store.Tx) error) error {
	notices := s.Store.Listen(topic)
	defer notices.Close()
	return s.repeat(ctx, notices, func(bool) (bool, error) {
		notices.Take()
		return false, s.Store.Read(ctx, check)
	})
}

// repeat calls step at once, at each heartbeat and after each notice, until it is done.
func (s *Streams) repeat(ctx context.Context, notices *store.Listener, step func(beat bool) (done bool, err error)) error {
	heartbeat := time.NewTicker(s.Heartbeat)
	defer heartbeat.Stop()
	for beat := true; ; {
		if done, err := step(beat); done || err != nil {
			return err
		}
		select {
		case <-heartbeat.C:
			beat = true
		case <-notices.Ready:
			beat = false
		case <-ctx.Done():
			return nil
		case <-s.Stopping:
			return nil
		}
	}
}

func (d *documentStream) step(ctx context.Context, beat bool) (done bool, err error) {
	var status lease.Status
	var commits []Event
	var proposals []string
	var peers []Peer
	var retired *Retired
	if err := d.Store.Read(ctx, func(tx *store.Tx) error {
		at, err := d.ref.Enter(tx, application.Closed, access.Observe)
		if err != nil {
			retired = new(d.retirement(tx))
			return nil //nolint:nilerr // The refusal is this stream's last event.
		}
		if at.Content.Revoked && !d.wasRevoked {
			retired = &Retired{Reason: "package_revoked", Draft: "retain"}
			return nil
		}
		status, commits = at.Status(tx), d.commits(tx, at)
		if at.Can(access.ReadPrivate) {
			proposals = history.OpenProposalIDs(tx, at.PageID, at.HistoryFrom)
			peers = d.rooms.others(at.PageID, peerID(at), tx.Now())
		}
		return nil
	}); err != nil {
		return true, err
	}
	if retired != nil {
		return true, d.send("session_retired", retired)
	}
	if beat && status.CanWrite {
		// A refusal, such as a closed application's, lets the lease run out and the editor keep its draft.
		if renewed, err := d.Leases.Renew(ctx, d.ref, *status.Generation); err == nil {
			status = renewed
		} else if problem.Of(err) == nil {
			return true, err
		}
	}
	if !slices.Equal(proposals, d.proposals) {
		d.proposals = proposals
		if err := d.send("proposals", map[string]int{"open": len(proposals)}); err != nil {
			return true, err
		}
	}
	if !slices.Equal(peers, d.peers) {
		d.peers = peers
		if err := d.send("presence", Presence{append([]Peer{}, peers...)}); err != nil {
			return true, err
		}
	}
	return false, d.report(status, commits, beat)
}

func (d *documentStream) report(status lease.Status, commits []Event, beat bool) error {
	custody := status
	custody.ExpiresAt = nil
	if beat || !reflect.DeepEqual(custody, d.last) {
		d.last = custody
		if err := d.send("lease", status); err != nil {
			return err
		}
	}
	for _, commit := range commits {
		if err := d.send(commit.Name, commit.Data); err != nil {
			return err
		}
	}
	return nil
}

func (d *documentStream) retirement(tx *store.Tx) Retired {
	decision, err := access.Decide(tx, d.ref.Caller, d.ref.Page, access.Reach)
	switch {
	case errors.Is(err, access.ErrNoPage):
		return Retired{Reason: "authority_changed", Draft: "purge"}
	case err == nil && !decision.Can(access.Edit):
		return Retired{Reason: "write_revoked", Draft: "retain"}
	}
	return Retired{Reason: "authority_changed", Draft: "retain"}
}

// commits announces the versions since the last call, for those who may read them.
func (d *documentStream) commits(tx *store.Tx, at lease.Handle) (commits []Event) {
	head := at.Content.Version
	if head == d.pushed || !at.Can(access.ReadPrivate) {
		return nil
	}
	unseen := history.Span{PageID: at.PageID, First: max(d.pushed, head-maxPushes) + 1, Last: head, Limit: maxPushes}
	d.pushed = head
	commits = []Event{{"version", Version{lease.Number(head), at.Content.Epoch}}}
	for _, revision := range unseen.Oldest(tx) {
		for _, announce := range d.Announcers {
			commits = append(commits, announce(at.PageID, revision))
		}
	}
	return commits
}
