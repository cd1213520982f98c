package panel

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	usualLinkDays = 30
	maxLinkDays   = 365
)

// Link shows a page's public panels, or a document's cleaned shared version, to whoever holds its token.
type Link struct {
	ID             string     `json:"id"`
	Token          string     `json:"token,omitempty" jsonschema:"shown once"`
	URL            string     `json:"url,omitempty" jsonschema:"the path to open in a browser; shown once"`
	ExpiresAt      clock.Time `json:"expires_at"`
	ShowProvenance bool       `json:"show_provenance"`
	HasPassword    bool       `json:"has_password"`
	CreatedBy      string     `json:"created_by"`
	CreatedAt      clock.Time `json:"created_at"`
	RevokedAt      clock.Time `json:"revoked_at,omitempty"`
	LastSeenAt     clock.Time `json:"last_seen_at,omitempty"`
	Live           bool       `json:"live" jsonschema:"false once it is revoked or expired, and while its creator may not publish the page or its document has no shared version"`
	Panels         []string   `json:"panels" jsonschema:"the panels that it shows now"`

	pageID, creatorID, passwordHash string
	pace                            clock.Time
}

func links(tx *store.Tx, condition string, args ...any) []Link {
	return store.All(tx.Query(`SELECT l.id, l.expires_at, l.show_provenance, l.password_hash <> '',
		COALESCE(u.email, u.name), l.created_at, l.revoked_at, l.last_seen_at,
			l.page_id, l.created_by, l.password_hash, l.view_pace
		FROM public_links l JOIN users u ON u.id = l.created_by WHERE `+condition+` ORDER BY l.created_at, l.id`,
		args...), func(l *Link) []any {
		return []any{
			&l.ID, &l.ExpiresAt, &l.ShowProvenance, &l.HasPassword, &l.CreatedBy, &l.CreatedAt, &l.RevokedAt,
			&l.LastSeenAt, &l.pageID, &l.creatorID, &l.passwordHash, &l.pace,
		}
	})
}

// publisher returns the person whom a link speaks for, if the link works now.
func (l *Link) publisher(tx *store.Tx) (_ reader, live bool) {
	if l.RevokedAt != 0 || l.ExpiresAt <= tx.Now() {
		return reader{}, false
	}
	decision, err := access.DecideFor(tx, l.creatorID, l.pageID, access.Publish)
	if err == nil && !decision.HasPanels {
		err = checkPublishable(tx, l.pageID)
	}
	return readerOf(tx, decision), err == nil
}

// publicPanels names the panels that are marked public and that the publisher sees.
func publicPanels(publisher reader, panels []row) []string {
	names := []string{}
	for _, panel := range panels {
		if panel.Public && publisher.sees(panel.pulse.CrewID) {
			names = append(names, panel.ID)
		}
	}
	return names
}

// Publication asks for a public link.
type Publication struct {
	ExpiresInDays  *int64 `json:"expires_in_days,omitempty" jsonschema:"from 1 to 365; 30 when left out"`
	Password       string `json:"password,omitempty"`
	ShowProvenance bool   `json:"show_provenance,omitempty" jsonschema:"also show each panel's producer and run"`
}

// Publish makes a public link.
// For a document, it first calls try, which fails if a visitor could not be shown it.
func (s *Service) Publish(
	ctx context.Context, caller access.Caller, name string, p Publication, try func(Visit) error,
) (Link, error) {
	days := *cmp.Or(p.ExpiresInDays, new(int64(usualLinkDays)))
	var decision access.Decision
	plan := func(tx *store.Tx) (_ Link, err error) {
		decision, err = access.Decide(tx, caller, name, access.Publish)
		if err == nil && !decision.HasPanels {
			err = checkPublishable(tx, decision.PageID)
		}
		if err != nil {
			return Link{}, err
		}
		return planLink(tx, readerOf(tx, decision), days)
	}
	// The caller is checked before the host spends time on their password.
	planned, err := store.Reading(ctx, s.store, plan)
	if err == nil && !decision.HasPanels {
		err = try(Visit{Publisher: decision, LinkID: planned.ID})
	}
	var passwordHash string
	if err == nil && p.Password != "" {
		passwordHash, err = access.HashSharedPassword(ctx, p.Password)
	}
	if err != nil {
		return Link{}, err
	}
	return store.Writing(ctx, s.store, func(tx *store.Tx) (Link, error) {
		link, err := plan(tx)
		if err == nil {
			link.ShowProvenance = p.ShowProvenance
			link.HasPassword, link.passwordHash = passwordHash != "", passwordHash
			link.insert(tx)
		}
		return link, err
	})
}

func planLink(tx *store.Tx, publisher reader, days int64) (Link, error) {
	member, err := publisher.FindMember(tx, publisher.UserID)
	link := Link{
		ID: store.NewID("lnk"), Token: access.NewSecret("public"),
		ExpiresAt: tx.Now().Add(time.Duration(days) * 24 * time.Hour),
		CreatedBy: member.Email, CreatedAt: tx.Now(), Live: true,
		Panels: publicPanels(publisher, rowsOf(tx, publisher.PageID)),
		pageID: publisher.PageID, creatorID: publisher.UserID,
	}
	switch {
	case days < 1 || days > maxLinkDays:
		err = problem.BadRequest("expires_in_days must be from 1 to %d; every public link expires", maxLinkDays)
	case publisher.HasPanels && len(link.Panels) == 0:
		err = problem.BadRequest("none of the panels that you see is marked public: true, so a link would show nothing")
	case len(links(tx, `l.page_id = $1 AND l.revoked_at = 0 AND l.expires_at > $2`,
		link.pageID, tx.Now())) >= maxTokens:
		err = problem.Conflict("too_many_tokens",
			"this page has the limit of %d public links; revoke one first", maxTokens)
	}
	return link, err
}

func (l *Link) insert(tx *store.Tx) {
	tx.Exec(`INSERT INTO public_links (id, page_id, secret_hash, password_hash, show_provenance, created_by, created_at,
		expires_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, l.ID, l.pageID, access.HashSecret(l.Token), l.passwordHash,
		l.ShowProvenance, l.creatorID, l.CreatedAt, l.ExpiresAt)
	publisher, _ := l.publisher(tx)
	publisher.Record(tx, "page.published",
		audit.Detail{"id": l.ID, "panels": l.Panels, "expires_at": l.ExpiresAt, "has_password": l.HasPassword})
}

// Links is a page's public links.
type Links struct {
	Page   string `json:"page"`
	Tokens []Link `json:"tokens"`
}

// requireOverLinks also lets an admin find and end the links of a document, which only its owner makes.
func requireOverLinks(decision access.Decision) error {
	if decision.HasPanels {
		return decision.Require(access.Publish)
	}
	return decision.Require(access.Manage)
}

// ListLinks returns a page's public links, without their tokens.
func ListLinks(tx *store.Tx, caller access.Caller, name string) (Links, error) {
	decision, err := access.Decide(tx, caller, name, access.Reach)
	if err == nil {
		err = requireOverLinks(decision)
	}
	if err != nil {
		return Links{}, err
	}
	all, panels := links(tx, `l.page_id = $1`, decision.PageID), rowsOf(tx, decision.PageID)
	for i := range all {
		var publisher reader
		publisher, all[i].Live = all[i].publisher(tx)
		all[i].Panels = []string{}
		if all[i].Live {
			all[i].Panels = publicPanels(publisher, panels)
		}
	}
	return Links{decision.Slug, all}, nil
}

// RevokeLink ends a public link. Its creator may, even without the right to publish.
func RevokeLink(tx *store.Tx, caller access.Caller, name, id string) (Revoked, error) {
	decision, err := access.Decide(tx, caller, name, access.Reach)
	if err != nil {
		return Revoked{}, err
	}
	found := links(tx, `l.page_id = $1 AND l.id = $2`, decision.PageID, id)
	err = requireOverLinks(decision)
	if slices.ContainsFunc(found, func(l Link) bool { return l.creatorID == decision.UserID }) {
		err = decision.Meets(access.Withdraw)
	}
	if err != nil {
		return Revoked{}, err
	}
	if len(found) == 0 {
		return Revoked{}, problem.NotFound("this page has no public link with the id %.60q", id)
	}
	if found[0].RevokedAt == 0 {
		tx.Exec(`UPDATE public_links SET revoked_at = $2 WHERE id = $1`, id, tx.Now())
		decision.Record(tx, "page.unpublished", audit.Detail{"id": id})
	}
	return Revoked{id, true}, nil
}
