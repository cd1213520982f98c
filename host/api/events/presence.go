package events

import (
	"context"
	"encoding/json"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	presenceTopic = "presence"
	maxAddress    = 2048
)

// Selection is what someone has selected in an editor.
type Selection struct {
	Address string       `json:"address,omitempty" jsonschema:"the address of what is selected; at most 2048 bytes"`
	Version lease.Number `json:"version,omitempty" jsonschema:"the version that the address is of"`
}

// Peer is an admission that has said that it is here.
type Peer struct {
	ID      string `json:"id" jsonschema:"stands for the admission"`
	ActorID string `json:"actorId"`
	Name    string `json:"name"`
	Color   string `json:"color" jsonschema:"#rrggbb, the same for all of one person's admissions"`
	Selection
}

// Presence lists the others who have a document open.
type Presence struct {
	Peers []Peer `json:"peers"`
}

// report is the latest word of one peer, as hosts pass it to each other.
type report struct {
	PageID, ID, ActorID, Name, Color string
	// Address is bytes so that it travels in base64: escaped as text, it could outgrow a notice.
	Address []byte
	Version int64
	At      clock.Time
	Left    bool
}

func (r report) peer() Peer {
	return Peer{r.ID, r.ActorID, r.Name, r.Color, Selection{string(r.Address), lease.Number(r.Version)}}
}

// peerID keeps the admission's own id from the other editors.
func peerID(at lease.Handle) string { return access.HashSecret("peer " + at.SessionID)[:16] }

// Appear says that an admission is here, with a selection, and lists the others.
func (s *Streams) Appear(ctx context.Context, ref lease.Ref, selection Selection) (Presence, error) {
	own, err := store.Reading(ctx, s.Store, func(tx *store.Tx) (report, error) {
		at, err := ref.Enter(tx, application.Closed, access.ReadPrivate)
		if err != nil {
			return report{}, err
		}
		own := report{PageID: at.PageID, ID: peerID(at), ActorID: at.UserID, At: tx.Now()}
		tx.Query(`SELECT name FROM users WHERE id = $1`, at.UserID).First(&own.Name)
		return own, selection.check(at.Content.Version)
	})
	if err != nil {
		return Presence{}, err
	}
	own.Address, own.Version = []byte(selection.Address), int64(selection.Version)
	listed, err := s.rooms.enter(&own)
	if listed {
		err = s.broadcast(ctx, own)
	}
	return Presence{s.rooms.others(own.PageID, own.ID, own.At)}, err
}

func (s Selection) check(head int64) error {
	switch {
	case len(s.Address) > maxAddress:
		return problem.BadRequest("address is longer than the limit of %d bytes", maxAddress)
	case (s.Address == "") != (s.Version == 0):
		return problem.BadRequest("give both address and version, or neither")
	case int64(s.Version) > head:
		return problem.BadRequest("there is no version %d", s.Version)
	}
	return nil
}

// disappear takes an admission off the list at once. If another host is not told, it lapses there.
func (s *Streams) disappear(ctx context.Context, at lease.Handle) {
	last, wasHere := s.rooms.leave(at.PageID, peerID(at))
	if wasHere {
		_ = s.broadcast(context.WithoutCancel(ctx), last)
	}
}

func (s *Streams) broadcast(ctx context.Context, r report) error {
	subject, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return s.Store.Broadcast(ctx, presenceTopic, string(subject))
}

// KeepPresence takes in the other hosts' reports, and forgets those that have lapsed, until ctx ends.
// A report that is lost does no harm, since each peer repeats its own.
func (s *Streams) KeepPresence(ctx context.Context) {
	notices := s.Store.Listen(presenceTopic)
	defer notices.Close()
	_ = s.repeat(ctx, notices, func(beat bool) (bool, error) {
		for _, subject := range notices.Take() {
			var theirs report
			if json.Unmarshal([]byte(subject), &theirs) == nil {
				s.rooms.note(theirs)
			}
		}
		if beat {
			s.rooms.sweep(s.Store.Now())
		}
		return false, nil
	})
}
