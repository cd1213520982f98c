package panel

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup/hold"
	"github.com/crafthost/crafthost/host/store/clock"
)

// What outsiders get has types of its own, so that a field added for members can never reach them.

// PublicPage is a page as a public link shows it.
type PublicPage struct {
	Name        string        `json:"name"`
	Description string        `json:"description,omitempty"`
	ExpiresAt   clock.Time    `json:"expires_at"`
	Panels      []PublicPanel `json:"panels"`
	// Visit is set when the page holds a document, and no panels.
	Visit *Visit `json:"-"`
}

// PublicPanel always has its age, and never a reason or an action.
// A failed one has no data either, since that may tell the reason.
type PublicPanel struct {
	ID         string          `json:"id"`
	Schema     string          `json:"schema"`
	Title      string          `json:"title,omitempty"`
	Icon       string          `json:"icon,omitempty"`
	Span       int64           `json:"span"`
	State      page.State      `json:"state"`
	ProducedAt clock.Time      `json:"produced_at,omitempty"`
	FreshFor   int64           `json:"fresh_for_ms,omitempty" jsonschema:"how much longer this data stays fresh"`
	Data       json.RawMessage `json:"data,omitempty"`
	HTML       string          `json:"html,omitempty"`
	Provenance *Provenance     `json:"provenance,omitempty"`
}

// PublicRequest is an outsider's request.
type PublicRequest struct {
	Token, Address string
	// Password is nil when none was offered.
	Password *string
}

var (
	errDeadLink      = problem.NotFound("this link is wrong, revoked or expired")
	errNeedsPassword = problem.New(http.StatusUnauthorized, "password_required",
		"this link needs its password").With("password_required", true)
	errLocked = problem.New(http.StatusUnauthorized, "wrong_password", "the link or its password is wrong")
)

// opening is a link that works.
type opening struct {
	Link
	publisher reader
}

func (r PublicRequest) open(tx *store.Tx) (opening, error) {
	if err := hold.Require(tx); err != nil {
		return opening{}, err
	}
	for _, link := range links(tx, `l.secret_hash = $1`, access.HashSecret(r.Token)) {
		if publisher, live := link.publisher(tx); live {
			return opening{link, publisher}, nil
		}
	}
	return opening{}, errDeadLink
}

// View opens a public link.
func (s *Service) View(ctx context.Context, r PublicRequest) (PublicPage, error) {
	o, err := store.Reading(ctx, s.store, r.open)
	switch {
	case r.Password != nil && (o.HasPassword || errors.Is(err, errDeadLink)):
		var right bool
		right, err = s.door.TrySharedPassword(ctx, r.Address, r.Token, *r.Password, o.passwordHash)
		if err == nil && !right {
			err = errLocked
		}
	case o.HasPassword:
		err = errNeedsPassword
	}
	if err == nil {
		err = s.spendView(ctx, r, o.ID)
	}
	if err != nil {
		return PublicPage{}, err
	}
	return store.Reading(ctx, s.store, func(tx *store.Tx) (PublicPage, error) {
		o, err := r.open(tx)
		return o.show(tx), err
	})
}

// count spends one view, and journals the first of each day.
func (r PublicRequest) count(tx *store.Tx) error {
	o, err := r.open(tx)
	if err != nil {
		return err
	}
	views := limitsOf(tx, o.publisher.WorkspaceID).PublicViewsRate
	pace, err := rate{"link", "hour", views, views}.spend(o.pace, tx.Now())
	if err != nil {
		return err
	}
	tx.Exec(`UPDATE public_links SET view_pace = $2, last_seen_at = $3 WHERE id = $1`, o.ID, pace, tx.Now())
	if day := clock.Time(24 * time.Hour / time.Millisecond); o.LastSeenAt/day != tx.Now()/day {
		audit.Record(tx, audit.Source{WorkspaceID: o.publisher.WorkspaceID, PageID: o.pageID, ActorID: o.ID},
			"page.public_view", audit.Detail{"network": networkOf(r.Address)})
	}
	return nil
}

// networkOf says roughly who looked, without keeping an address that names a person.
func networkOf(address string) string {
	const roughIPv4, roughIPv6 = 16, 32
	if network, err := netip.ParsePrefix(address); err == nil {
		return netip.PrefixFrom(network.Addr(), roughIPv6).Masked().String()
	}
	ip, _ := netip.ParseAddr(address) // One that is neither is recorded as invalid.
	return netip.PrefixFrom(ip.Unmap(), roughIPv4).Masked().String()
}

func (o opening) show(tx *store.Tx) PublicPage {
	outline := page.Outline(tx, o.pageID)
	public := PublicPage{
		Name: outline.Name, Description: outline.Description, ExpiresAt: o.ExpiresAt, Panels: []PublicPanel{},
	}
	if !o.publisher.HasPanels {
		public.Visit = new(o.visit())
	}
	for _, f := range fill(tx, o.pageID) {
		if !f.Public || !o.publisher.sees(f.pulse.CrewID) {
			continue
		}
		panel := PublicPanel{
			ID: f.ID, Schema: f.Schema, Title: f.Title, Icon: f.Icon, Span: f.Span, State: f.pulse.State(tx.Now()),
			ProducedAt: f.pulse.ProducedAt,
		}
		if panel.State == page.Fresh {
			panel.FreshFor = f.pulse.FreshFor(tx.Now()).Milliseconds()
		}
		if panel.State != page.Failed {
			panel.Data, panel.HTML = withoutSuggestions(f.data), f.html
		}
		if o.ShowProvenance && panel.ProducedAt != 0 {
			panel.Provenance = &f.provenance
		}
		public.Panels = append(public.Panels, panel)
	}
	return public
}

func withoutSuggestions(payload json.RawMessage) json.RawMessage {
	var top definition.Values
	if json.Unmarshal(payload, &top) == nil && top[suggestionsField] != nil {
		delete(top, suggestionsField)
		payload, _ = json.Marshal(top) // It was JSON a moment ago.
	}
	return payload
}
