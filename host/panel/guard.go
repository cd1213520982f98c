package panel

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/store"
)

// The right to edit a page lets someone arrange its panels. These checks keep
// it from becoming a way to read a crew's data, to publish, or to run a routine.

// claim records whose data is pushed under a panel's id.
func claim(tx *store.Tx, pageID, panel, crewID string) {
	tx.Exec(`INSERT INTO panel_claims (page_id, name, crew_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		pageID, panel, crewID)
}

// checkClaim lets only those who see a crew's panel redirect, publish or set a gate on the data that is pushed to it.
func (s *saving) checkClaim(panel *definition.Panel) error {
	var claimant string
	if !s.tx.Query(`SELECT crew_id FROM panel_claims WHERE page_id = $1 AND name = $2`,
		s.PageID, panel.ID).First(&claimant) {
		return nil
	}
	moves := s.targets[panel.Owner].id != claimant
	if s.sees(claimant) {
		if moves {
			s.tx.Exec(`DELETE FROM panel_claims WHERE page_id = $1 AND name = $2`, s.PageID, panel.ID)
		}
		return nil
	}
	old := s.before.Find(panel.ID)
	regated := len(panel.Wake) > 0 && (old == nil || definition.Key(old.Wake) != definition.Key(panel.Wake))
	if moves || regated || s.turnsPublic(panel) {
		return problem.Forbidden("the panel %s gets the data of a crew that you are not in, "+
			"so you may not change its owner, public or wake", panel.ID)
	}
	return nil
}

func (s *saving) turnsPublic(panel *definition.Panel) bool {
	old := s.before.Find(panel.ID)
	return panel.Public && (old == nil || !old.Public || old.Owner != panel.Owner)
}

// checkPublic counts adding a panel to a page that has a public link as publishing.
func (s *saving) checkPublic(panel *definition.Panel) error {
	if s.turnsPublic(panel) && (!s.Can(access.Publish) || !s.sees(s.targets[panel.Owner].id)) &&
		s.tx.Query(`SELECT 1 FROM public_links WHERE page_id = $1 AND revoked_at = 0 AND expires_at > $2`,
			s.PageID, s.tx.Now()).Exists() {
		return problem.Forbidden("this page has a public link, so only someone who may publish it, "+
			"and sees the panel %s, can mark that public", panel.ID)
	}
	return nil
}

// checkRoutines lets anyone keep a use of a routine as it is. Only its crew or an admin may add or alter one.
func (s *saving) checkRoutines() error {
	kept := routineUses(&s.before)
	for use, ref := range routineUses(s.next) {
		if kept[use] == "" && !s.sees(s.targets[ref].crewID) {
			return problem.Forbidden("only an admin, or a member of the crew that it was registered for, "+
				"may add or change a use of %s", ref)
		}
	}
	return nil
}

// routineUses describes each way in which a page can run a routine, with who can set it off.
func routineUses(d *definition.Page) map[string]definition.Ref {
	uses := map[string]definition.Ref{}
	for _, panel := range d.Panels {
		add := func(routine string, how ...any) {
			if routine != "" {
				use := definition.Key(panel.ID, panel.Owner, routine, how)
				uses[use] = definition.Ref(definition.Routine + "/" + routine)
			}
		}
		add(producingRoutine(&panel), panel.Refresh)
		for _, action := range panel.Actions {
			add(action.Routine, action)
		}
		for _, gate := range panel.Wake {
			add(gate.Routine, gate)
			add(producingRoutine(d.Find(gate.Writes)), gate)
			for _, other := range d.Panels {
				if other.Refresh == definition.OnWake {
					add(producingRoutine(&other), gate)
				}
			}
		}
		if panel.OnFailure != nil {
			add(panel.OnFailure.Routine, panel.OnFailure)
		}
	}
	return uses
}

func producingRoutine(panel *definition.Panel) string {
	if panel == nil || panel.Producer.Kind() != definition.Routine {
		return ""
	}
	return panel.Producer.Name()
}
