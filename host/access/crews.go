package access

import (
	"slices"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/store"
)

// CrewSet is the crews that a person belongs to, by id.
type CrewSet struct {
	ids   []string
	admin bool
}

// Includes reports whether the person may see what belongs to a crew. An admin may, even once the crew is gone.
func (c CrewSet) Includes(crewID string) bool { return c.admin || slices.Contains(c.ids, crewID) }

// CrewSet returns the crews whose belongings are open to the person.
func (p Person) CrewSet(tx *store.Tx) CrewSet {
	if p.Role.atLeast(Admin) {
		return CrewSet{admin: true}
	}
	return CrewSet{ids: store.Column[string](tx.Query(`SELECT crew_id FROM crew_members WHERE user_id = $1`, p.UserID))}
}

// SetCrewMember puts a member of the workspace into a crew, or takes them out.
func SetCrewMember(tx *store.Tx, caller Caller, crew, user string, belongs bool) error {
	admin, crewID, err := Crews.administer(tx, caller, crew)
	if err != nil {
		return err
	}
	member, err := admin.FindMember(tx, user)
	if err != nil {
		return err
	}
	action := "crew.member_added"
	statement := `INSERT INTO crew_members (crew_id, user_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`
	if !belongs {
		action, statement = "crew.member_removed", `DELETE FROM crew_members WHERE crew_id = $1 AND user_id = $2`
	}
	changed := tx.Change(statement, crewID, member.ID)
	if changed == 0 {
		return nil
	}
	if belongs {
		startHistory(tx, admin.WorkspaceID, member.ID, crewID)
	}
	admin.Record(tx, action, audit.Detail{"crew_id": crewID, "user_id": member.ID})
	personChanged(tx, admin.WorkspaceID, member.ID)
	return nil
}
