package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
)

// target is what a reference names here. CrewID is set for a routine that a crew may use.
type target struct{ id, crewID string }

func resolve(tx *store.Tx, person access.Person, d *definition.Page) (found map[definition.Ref]target, missing []string) {
	found = map[definition.Ref]target{}
	for _, reference := range d.References() {
		var t target
		var err error
		switch name := reference.Ref.Name(); reference.Kind {
		case definition.Crew:
			t.id, err = person.FindCrew(tx, name)
		case definition.Agent:
			t.id, err = person.FindAgent(tx, name)
		case definition.Routine:
			var r routine.Routine
			r, err = routine.Find(tx, person.WorkspaceID, name)
			t = target{r.ID, r.CrewID}
		}
		// A definition holds slugs and never ids, so that it can move.
		if found[reference.Ref] = t; err != nil || t.id == reference.Ref.Name() {
			missing = append(missing, string(reference.Ref))
		}
	}
	return found, missing
}

// saving is a definition on its way to being a page's current one.
type saving struct {
	access.Decision
	tx      *store.Tx
	kinds   []Kind
	before  definition.Page
	next    *definition.Page
	targets map[definition.Ref]target
}

// save is the one way to change a page's panels. It returns the standing on the page as it now is, and the panels that start afresh.
func save(tx *store.Tx, decision access.Decision, kinds []Kind, next definition.Page) (_ access.Decision, added []string, err error) {
	if !decision.HasPanels {
		if decision, err = decision.WithPanels(tx); err == nil {
			err = checkRoom(tx, decision.WorkspaceID)
		}
	}
	if err = cmp.Or(err, next.Check(), page.Rename(tx, decision, next.Name, next.Description)); err != nil {
		return decision, nil, err
	}
	version := page.Outline(tx, decision.PageID).Version
	s := saving{Decision: decision, tx: tx, kinds: kinds, before: definitionOf(tx, decision.PageID, version), next: &next}
	if err := s.check(); err != nil {
		return decision, nil, err
	}
	if err := s.adoptOrphans(); err != nil {
		return decision, nil, err
	}
	saved, err := addVersion(tx, decision, &next)
	if err != nil {
		return decision, nil, err
	}
	added, err = s.replaceRows()
	decision.Record(tx, "page.saved", audit.Detail{"version": saved, "panels": len(next.Panels)})
	if definition.Key(s.before.Panels) != definition.Key(next.Panels) {
		refresh(tx, rowsOf(tx, decision.PageID), definition.OnPanelsChanged)
	}
	return decision, added, err
}

// rename changes only a page's name and description. It checks no panel, so it works where a crew or producer is gone.
func rename(tx *store.Tx, decision access.Decision, version int64, next definition.Page) error {
	if err := page.Rename(tx, decision, next.Name, next.Description); err != nil {
		return err
	}
	if !decision.HasPanels {
		decision.Record(tx, "page.renamed", nil)
		return nil
	}
	next.Panels = definitionOf(tx, decision.PageID, version).Panels
	if err := next.Check(); err != nil {
		return err
	}
	saved, err := addVersion(tx, decision, &next)
	decision.Record(tx, "page.saved", audit.Detail{"version": saved, "panels": len(next.Panels)})
	return err
}

func (s *saving) check() error {
	var missing []string
	if s.targets, missing = resolve(s.tx, s.Person, s.next); len(missing) > 0 {
		return problem.BadRequest("this workspace has no %s; an admin adds a crew with `crafthost crews create`; "+
			"an agent with `crafthost agents add`; a routine with `crafthost routines add`",
			strings.Join(missing, ", ")).With("unresolved", missing)
	}
	for i := range s.next.Panels {
		panel := &s.next.Panels[i]
		if err := cmp.Or(s.checkKind(fmt.Sprintf("panels[%d].", i), panel), s.checkClaim(panel), s.checkPublic(panel)); err != nil {
			return err
		}
	}
	return s.checkRoutines()
}

func (s *saving) kindOf(panel *definition.Panel) (Kind, bool) {
	if at := slices.IndexFunc(s.kinds, func(k Kind) bool { return k.Kind == panel.Schema }); at >= 0 {
		return s.kinds[at], true
	}
	return Kind{}, false
}

func (s *saving) checkKind(at string, panel *definition.Panel) error {
	kind, known := s.kindOf(panel)
	if len(s.kinds) == 0 {
		return definition.Fault(at+"schema", "is %.60q, but no package that draws panels is installed; an admin can run `crafthost applications enable panels`", panel.Schema)
	}
	if !known {
		var names []string
		for _, k := range s.kinds {
			names = append(names, k.Kind)
		}
		return definition.Fault(at+"schema", "must be one of %.400s, not %.60q", strings.Join(names, ", "), panel.Schema)
	}
	for i, gate := range panel.Wake {
		condition, _ := definition.ParseCondition(gate.When) // Check has accepted it.
		if err := condition.Fits(kind.Schema); err != nil {
			return definition.Fault(fmt.Sprintf("%swake[%d].when", at, i), "%v", err)
		}
	}
	return nil
}

// adoptOrphans gives each panel whose crew was deleted the crew that the definition names, so that it keeps its data.
// Only admins see such a panel, so only they can pass its data on.
func (s *saving) adoptOrphans() error {
	for _, old := range rowsOf(s.tx, s.PageID) {
		panel := s.next.Find(old.ID)
		if old.pulse.CrewID != "" || panel == nil {
			continue
		}
		if !s.Sees(old.pulse.CrewID) {
			if old.seq == 0 {
				continue
			}
			return problem.Forbidden("the panel %s holds the data of a deleted crew, "+
				"so only an admin may give it another; ask one, or remove the panel", old.ID)
		}
		crewID := s.targets[panel.Owner].id
		s.tx.Exec(`UPDATE panels SET crew_id = $2 WHERE id = $1`, old.key, crewID)
		if old.seq > 0 {
			claim(s.tx, s.PageID, old.ID, crewID)
		}
	}
	return nil
}

// replaceRows keeps the data of each panel that keeps its id, kind and crew.
func (s *saving) replaceRows() (added []string, err error) {
	for _, old := range rowsOf(s.tx, s.PageID) {
		panel := s.next.Find(old.ID)
		if panel == nil || panel.Schema != old.Schema || s.targets[panel.Owner].id != old.pulse.CrewID {
			err = cmp.Or(err, quota.Charge(s.tx, s.PageID, -evict(s.tx, old.key, old.seq, anyAge)))
			s.tx.Exec(`DELETE FROM panels WHERE id = $1`, old.key)
		}
	}
	added = []string{}
	for place := range s.next.Panels {
		panel := &s.next.Panels[place]
		kind, _ := s.kindOf(panel)
		producers := map[string]string{panel.Producer.Kind(): s.targets[panel.Producer].id}
		if s.tx.Change(`INSERT INTO panels (id, page_id, name, crew_id, application_id, place, registered, sla_seconds, definition)
			VALUES ($1, $2, $3, $4, '', 0, FALSE, 0, '') ON CONFLICT (page_id, name) DO NOTHING`, store.NewID("pnl"), s.PageID, panel.ID, s.targets[panel.Owner].id) > 0 {
			added = append(added, panel.ID)
		}
		s.tx.Exec(`UPDATE panels SET application_id = $3, place = $4, registered = $5, routine_id = NULLIF($6, ''), agent_id = NULLIF($7, ''), sla_seconds = $8, definition = $9
			WHERE page_id = $1 AND name = $2`, s.PageID, panel.ID, kind.ApplicationID, place, panel.Producer.Registered(),
			producers[definition.Routine], producers[definition.Agent], panel.SLASeconds, store.JSON{Of: panel})
	}
	return added, err
}
