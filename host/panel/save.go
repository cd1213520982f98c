package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
)

// target is what a reference names here. CrewID is set for a routine that a crew may use.
type target struct{ id, crewID string }

func resolve(
	tx *store.Tx, person access.Person, d *definition.Page,
) (found map[definition.Ref]target, missing []string) {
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
		found[reference.Ref] = t
		if err != nil || t.id == reference.Ref.Name() {
			missing = append(missing, string(reference.Ref))
		}
	}
	return found, missing
}

// saving is a definition on its way to being a page's current one.
type saving struct {
	reader
	tx      *store.Tx
	kinds   []Kind
	before  definition.Page
	next    *definition.Page
	targets map[definition.Ref]target
}

// save is the one way to change a page's panels. It returns those that start afresh.
func save(tx *store.Tx, author access.Decision, kinds []Kind, next definition.Page) (added []string, err error) {
	if !author.HasPanels {
		err = checkRoom(tx, author.WorkspaceID)
	}
	if err := cmp.Or(err, next.Check()); err != nil {
		return nil, err
	}
	before := definitionOf(tx, author.PageID, page.Outline(tx, author.PageID).Version)
	s := saving{reader: readerOf(tx, author), tx: tx, kinds: kinds, before: before, next: &next}
	if err := s.check(); err != nil {
		return nil, err
	}
	if err := s.adoptOrphans(); err != nil {
		return nil, err
	}
	if err := addVersion(tx, author, &next); err != nil {
		return nil, err
	}
	added, err = s.replaceRows()
	if definition.Key(before.Panels) != definition.Key(next.Panels) {
		refresh(tx, rowsOf(tx, author.PageID), definition.OnPanelsChanged)
	}
	return added, err
}

func (s *saving) check() error {
	var missing []string
	s.targets, missing = resolve(s.tx, s.Person, s.next)
	if len(missing) > 0 {
		return problem.BadRequest("this workspace has no %s; an admin adds a crew with `crafthost crews create`; "+
			"an agent with `crafthost agents add`; a routine with `crafthost routines add`",
			strings.Join(missing, ", ")).With("unresolved", missing)
	}
	for i := range s.next.Panels {
		panel := &s.next.Panels[i]
		err := cmp.Or(s.checkKind(fmt.Sprintf("panels[%d].", i), panel), s.checkClaim(panel), s.checkPublic(panel))
		if err != nil {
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
		return definition.Fault(at+"schema",
			"is %.60q, but no package that draws panels is installed; "+
				"an admin can run `crafthost applications enable panels`", panel.Schema)
	}
	if !known {
		var names []string
		for _, k := range s.kinds {
			names = append(names, k.Kind)
		}
		return definition.Fault(at+"schema",
			"must be one of %.400s, not %.60q", strings.Join(names, ", "), panel.Schema)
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
		if !s.sees(old.pulse.CrewID) {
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
		inserted := s.tx.Change(`INSERT INTO panels
				(id, page_id, name, crew_id, application_id, place, registered, sla_seconds, definition)
			VALUES ($1, $2, $3, $4, '', 0, FALSE, 0, '') ON CONFLICT (page_id, name) DO NOTHING`,
			store.NewID("pnl"), s.PageID, panel.ID, s.targets[panel.Owner].id)
		if inserted > 0 {
			added = append(added, panel.ID)
		}
		s.tx.Exec(`UPDATE panels SET application_id = $3, place = $4, registered = $5,
				routine_id = NULLIF($6, ''), agent_id = NULLIF($7, ''), sla_seconds = $8, definition = $9
			WHERE page_id = $1 AND name = $2`,
			s.PageID, panel.ID, kind.ApplicationID, place, panel.Producer.Registered(),
			producers[definition.Routine], producers[definition.Agent], panel.SLASeconds, store.JSON{Of: panel})
	}
	return added, err
}
