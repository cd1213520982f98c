package panel

import (
	"cmp"
	"fmt"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// row is a stored panel of a live page.
type row struct {
	definition.Panel
	pulse page.Pulse
	// key is the row's own id. ID is the one that the definition gives it.
	key, pageID, pageSlug, workspaceID string
	applicationID, routineID           string
	seq                                int64
	lapsed                             bool
	pace                               clock.Time
	gates                              map[string]holding
}

func rows(tx *store.Tx, condition string, args ...any) []row {
	return store.All(tx.Query(`SELECT `+page.PulseColumns+`, n.id, p.id, p.slug, p.workspace_id, n.application_id,
		COALESCE(n.routine_id, ''),
			n.seq, n.lapsed, n.push_pace, n.gates, n.definition
		FROM panels n JOIN pages p ON p.id = n.page_id WHERE p.deleted_at = 0 AND `+condition+` ORDER BY n.place`,
		args...), func(r *row) []any {
		return r.pulse.Columns(&r.key, &r.pageID, &r.pageSlug, &r.workspaceID, &r.applicationID, &r.routineID,
			&r.seq, &r.lapsed, &r.pace, store.JSON{Of: &r.gates}, store.JSON{Of: &r.Panel})
	})
}

func rowsOf(tx *store.Tx, pageID string) []row { return rows(tx, `n.page_id = $1`, pageID) }

func noPanel(name string) error { return problem.NotFound("this page has no panel %.70q", name) }

func findRow(tx *store.Tx, pageID, name string) (*row, error) {
	if found := rows(tx, `n.page_id = $1 AND n.name = $2`, pageID, name); len(found) > 0 {
		return &found[0], nil
	}
	return nil, noPanel(name)
}

// Address names a panel as a request does.
type Address struct {
	Page  string `json:"-" path:"page" jsonschema:"the page's slug, or @ and its id"`
	Panel string `json:"-" path:"panel" jsonschema:"the panel's id"`
}

// open finds a panel that the caller sees. One that is sealed to them is not there.
func (a Address) open(tx *store.Tx, caller access.Caller) (access.Decision, *row, error) {
	decision, err := enter(tx, caller, a.Page, access.Reach)
	if err != nil {
		return decision, nil, err
	}
	panel, err := findRow(tx, decision.PageID, a.Panel)
	if err == nil && !readerOf(tx, decision).sees(panel.pulse.CrewID) {
		err = noPanel(a.Panel)
	}
	return decision, panel, err
}

func (r *row) record(tx *store.Tx, actorID, action string, detail audit.Detail) {
	detail["panel"] = r.ID
	audit.Record(tx, audit.Source{WorkspaceID: r.workspaceID, PageID: r.pageID, ActorID: actorID}, action, detail)
}

// reasonOf says why a panel has failed, if it has.
func reasonOf(declared *definition.Panel, pulse *page.Pulse) string {
	var gone string
	if pulse.CrewID == "" {
		gone = fmt.Sprintf("its crew %s no longer exists", declared.Owner.Name())
	} else if pulse.ProducerGone {
		gone = fmt.Sprintf("its producer, the %s %s, no longer exists",
			declared.Producer.Kind(), declared.Producer.Name())
	}
	return cmp.Or(gone, pulse.Failure)
}
