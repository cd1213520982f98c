package access

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/inbox"
	"github.com/crafthost/crafthost/host/store"
)

// A page of panels is not private, as a document is. Admins run it, a crew can own it, and the
// crew of each panel reaches it. No right on the page opens a panel: only Sees does.

const panelOwnerRights = readerRights | ReadPrivate | Oversee | Edit | Manage

// CrewSet is the crews that a person belongs to, by id.
type CrewSet struct {
	ids   []string
	admin bool
}

// Includes reports whether the person may see what belongs to a crew. An admin may, even once the crew is gone.
func (c CrewSet) Includes(crewID string) bool { return c.admin || slices.Contains(c.ids, crewID) }

// CrewSet returns the crews whose panels and routines are open to the person.
func (p Person) CrewSet(tx *store.Tx) CrewSet {
	if p.Role.atLeast(Admin) {
		return CrewSet{admin: true}
	}
	return CrewSet{ids: store.Column[string](tx.Query(`SELECT crew_id FROM crew_members WHERE user_id = $1`, p.UserID))}
}

// Sees reports whether the person may see the panels of a crew. To anyone else they are sealed.
func (s Decision) Sees(crewID string) bool { return s.crews.Includes(crewID) }

// Conditions on a page p and the user $1.
const (
	ownsPage       = `(p.owner_user_id = $1 OR p.owner_crew_id IN (SELECT crew_id FROM crew_members WHERE user_id = $1))`
	hasPanelOnPage = `EXISTS (SELECT 1 FROM panels n JOIN crew_members c ON c.crew_id = n.crew_id WHERE n.page_id = p.id AND c.user_id = $1)`
)

// onPanels is the part of Decide for a page of panels.
func (s Decision) onPanels(tx *store.Tx, right Right) (Decision, error) {
	s.crews = s.CrewSet(tx)
	switch {
	case s.OwnerID == s.UserID:
		s.rights = panelOwnerRights | Publish | Fill
	case s.crews.admin:
		s.rights = panelOwnerRights | Publish
	case s.Sees(s.OwnerCrewID):
		s.rights = panelOwnerRights
	default:
		if tx.Query(`SELECT 1 FROM pages p WHERE p.id = $2 AND `+hasPanelOnPage, s.UserID, s.PageID).Exists() {
			s.rights = Reach
		}
		granted, _, _ := s.granted(tx)
		s.rights |= granted
	}
	if s.Role == Viewer {
		s.rights &^= writeRights
	}
	if !s.Can(Reach) {
		return Decision{}, ErrNoPage
	}
	return s, s.Require(right)
}

// WithPanels returns the standing that someone has on their own page once it holds panels.
func (s Decision) WithPanels(tx *store.Tx) (Decision, error) {
	s.HasPanels = true
	return s.onPanels(tx, Edit)
}

// FindCrew returns the id of a crew, named by its slug or id.
func (p Person) FindCrew(tx *store.Tx, crew string) (string, error) { return Crews.find(tx, p, crew) }

// FindAgent returns the id of an agent, named by its slug or id.
func (p Person) FindAgent(tx *store.Tx, agent string) (string, error) {
	return Agents.find(tx, p, agent)
}

// MayAct refuses a VIEWER, and a credential that only reads.
func (s Decision) MayAct() error {
	_, err := s.enter(s.WorkspaceID, Create)
	return err
}

// MayProduce refuses unless a produce grant covers the panel. Where the page leaves
// a panel's producer to its managers, as it does a script, they need no grant.
func (s Decision) MayProduce(tx *store.Tx, panel string, leftToManagers bool) error {
	if err := s.MayAct(); err != nil || leftToManagers && s.Can(Manage) {
		return err
	}
	covered := store.All(tx.Query(`SELECT g.panels FROM grants g WHERE g.page_id = $3 AND g.level = 'produce' AND `+grantNamesPerson,
		s.UserID, s.WorkspaceID, s.PageID), func(panels *[]string) []any { return []any{store.JSON{Of: panels}} })
	if slices.ContainsFunc(covered, func(panels []string) bool { return len(panels) == 0 || slices.Contains(panels, panel) }) {
		return nil
	}
	return problem.Forbidden("you are not the producer of the panel %s; the page's owner can grant you produce on it", panel)
}

// DecideFor is Decide for what speaks in a person's name while they are away, such as a public link.
func DecideFor(tx *store.Tx, userID, pageID string, right Right) (Decision, error) {
	person := Person{UserID: userID, scopes: allScopes}
	if !tx.Query(`SELECT m.workspace_id, m.role FROM members m JOIN pages p ON p.workspace_id = m.workspace_id
		WHERE m.user_id = $1 AND p.id = $2 AND NOT m.suspended`, userID, pageID).First(&person.WorkspaceID, &person.Role) {
		return Decision{}, ErrNoPage
	}
	return person.decide(tx, right, pageByID, pageID)
}

// Refused names the page and the person of a request that Decide turned away, so that the page's owner can be told.
func Refused(tx *store.Tx, caller Caller, page string) (source audit.Source, found bool) {
	person, err := Enter(tx, caller, Browse)
	source = person.source()
	return source, err == nil && tx.Query(`SELECT id FROM pages WHERE workspace_id = $1 AND $2 IN (slug, '@' || id) AND deleted_at = 0`,
		person.WorkspaceID, page).First(&source.PageID)
}

// retireWebhooksWithoutStanding ends for good each webhook that its issuer could no longer issue, as with a grant.
func retireWebhooksWithoutStanding(tx *store.Tx, workspaceID, issuerID string) {
	type webhook struct{ id, pageID string }
	for _, w := range store.All(tx.Query(`SELECT w.id, p.id FROM panel_webhooks w JOIN panels n ON n.id = w.panel_id JOIN pages p ON p.id = n.page_id
		WHERE w.created_by = $1 AND p.workspace_id = $2 AND w.revoked_at = 0 AND NOT `+managesPage, issuerID, workspaceID),
		func(w *webhook) []any { return []any{&w.id, &w.pageID} }) {
		tx.Exec(`UPDATE panel_webhooks SET revoked_at = $2 WHERE id = $1`, w.id, tx.Now())
		audit.Record(tx, audit.Source{WorkspaceID: workspaceID, PageID: w.pageID, ActorID: audit.System}, "page.webhook_retired", audit.Detail{"id": w.id})
	}
}

// bequeathPanels gives each of a leaver's pages of panels to the crew with the most panels on it, or else to a crew of theirs.
func (p Person) bequeathPanels(tx *store.Tx, leaverID string) {
	for _, pageID := range store.Column[string](tx.Query(`SELECT id FROM pages
		WHERE workspace_id = $1 AND owner_user_id = $2 AND definition_seq <> 0 AND deleted_at = 0`, p.WorkspaceID, leaverID)) {
		var crewID, slug string
		if !tx.Query(`SELECT c.id, c.slug FROM crews c WHERE c.workspace_id = $1
			AND (c.id IN (SELECT crew_id FROM panels WHERE page_id = $2) OR c.id IN (SELECT crew_id FROM crew_members WHERE user_id = $3))
			ORDER BY (SELECT COUNT(*) FROM panels WHERE page_id = $2 AND crew_id = c.id) DESC, c.slug`, p.WorkspaceID, pageID, leaverID).First(&crewID, &slug) {
			continue
		}
		tx.Exec(`UPDATE pages SET owner_user_id = NULL, owner_crew_id = $2, revision = revision + 1 WHERE id = $1`, pageID, crewID)
		Decision{Person: p, PageID: pageID}.Record(tx, "page.transferred", audit.Detail{"from": leaverID, "to": crewID})
		inbox.Post{
			WorkspaceID: p.WorkspaceID, PageID: pageID, Kind: "pages.transferred", ActorID: p.UserID,
			Message: "The page's owner left, so it now belongs to the crew " + slug + ".",
		}.ToAdmins(tx)
	}
}

func checkOwnsNoPages(tx *store.Tx, crewID string) error {
	var slug string
	if tx.Query(`SELECT slug FROM pages WHERE owner_crew_id = $1 AND deleted_at = 0 ORDER BY slug`, crewID).First(&slug) {
		return problem.Conflict("page_ownership_transfer_required", "the crew still owns pages, such as %s; hand them over with `crafthost page transfer`", slug)
	}
	return nil
}

// HashLinkPassword returns the form in which a public link's password is stored.
func HashLinkPassword(ctx context.Context, password string) (string, error) {
	if len(password) > maxPasswordBytes {
		return "", problem.BadRequest("a password must have at most %d bytes", maxPasswordBytes)
	}
	return hashPassword(ctx, password, []byte(rand.Text()))
}

// TryLinkPassword checks a public link's password under the limits of a sign-in. A link that does not exist takes as long.
func (d *Door) TryLinkPassword(ctx context.Context, address, token, password, stored string) (bool, error) {
	link := HashSecret("link " + token)
	if err := d.spendTry(address, link); err != nil {
		return false, err
	}
	matches, err := passwordMatches(ctx, password, stored)
	if matches {
		d.byAccount.forget(link)
	}
	return matches, err
}

// MayReport bounds how much of a page's journal one person's refused requests can fill, as tries from an address are bounded.
func (d *Door) MayReport(source audit.Source) bool {
	return d.byAddress.spend(source.ActorID+" "+source.PageID, d.store.Now()) == nil
}

// MayWithdraw refuses a credential that only reads. Whatever their role, people may take back what they gave out.
func (s Decision) MayWithdraw() error { return s.scopes.require(ScopeWrite) }
