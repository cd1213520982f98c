package access

import (
	"strings"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// FolderDecision is a folder on which a person has the right that they asked for.
type FolderDecision struct {
	Person
	FolderID, Slug, Name string
	ACLVersion           int64
}

// ErrNoFolder is the one answer for a folder that is missing and for one that the caller cannot reach.
var ErrNoFolder = problem.NotFound("there is no such folder")

var folderRefusals = map[Right]string{
	Oversee: "only the folder's owner or a workspace admin may see its grants",
	Edit:    "you need a write grant on that folder",
	Manage:  "only the folder's owner or a workspace admin may do this",
}

// DecideFolder says whether the caller has a right on a folder, named by slug or as @id.
// The right is Reach, Oversee, Edit or Manage.
func DecideFolder(tx *store.Tx, caller Caller, folder string, right Right) (FolderDecision, error) {
	person, err := Enter(tx, caller, Browse)
	if err != nil {
		return FolderDecision{}, err
	}
	return person.DecideFolder(tx, folder, right)
}

// DecideFolder is DecideFolder for a person who has entered a workspace.
func (p Person) DecideFolder(tx *store.Tx, folder string, right Right) (FolderDecision, error) {
	named := `f.slug = $4`
	folder, byID := strings.CutPrefix(folder, "@")
	if byID {
		named = `f.id = $4`
	}
	d := FolderDecision{Person: p}
	var held bool
	found := tx.Query(`SELECT f.id, f.slug, f.name, f.acl_version, `+HoldsOnFolder(right)+` AS held
		FROM folders f WHERE `+named+` AND `+HoldsOnFolder(Reach), p.Arguments(folder)...).
		First(&d.FolderID, &d.Slug, &d.Name, &d.ACLVersion, &held)
	switch {
	case !found || p.Task != nil:
		return FolderDecision{}, ErrNoFolder
	case !held:
		return d, problem.Forbidden("%s", folderRefusals[right])
	case right&changeRights != 0:
		return d, p.scopes.require(ScopeWrite)
	}
	return d, nil
}

// MayChange reports whether the person's credential lets them use the rights that change something.
func (p Person) MayChange() bool { return p.scopes.allow(ScopeWrite) }

// Holder is a person or a crew that can own something. One of its ids is empty.
type Holder struct{ UserID, CrewID string }

// FindHolder finds a member by their email or id, or a crew as crew/SLUG. It refuses someone who can own nothing.
func (p Person) FindHolder(tx *store.Tx, name string) (h Holder, err error) {
	if crew, isCrew := strings.CutPrefix(name, "crew/"); isCrew {
		h.CrewID, err = p.FindCrew(tx, crew)
		return h, err
	}
	member, err := p.FindMember(tx, name)
	if err == nil && !member.CanOwn() {
		err = problem.BadRequest("%s is suspended or a VIEWER, and cannot own a page or a folder", member.Email)
	}
	return Holder{UserID: member.ID}, err
}

// SetOwner gives the folder to a person or a crew, and reports whether that changed anything.
func (d FolderDecision) SetOwner(tx *store.Tx, to Holder) bool {
	owner := Grant{SubjectType: SubjectUser, SubjectID: to.UserID, Level: levelOwn}
	if to.CrewID != "" {
		owner.SubjectType, owner.SubjectID = SubjectCrew, to.CrewID
	}
	tx.Exec(`DELETE FROM folder_grants WHERE folder_id = $1 AND level = $2 AND subject_id <> $3`,
		d.FolderID, levelOwn, owner.SubjectID)
	return d.insertGrant(tx, owner)
}

// HandOver is SetOwner for a folder that has an owner already.
func (d FolderDecision) HandOver(tx *store.Tx, to Holder) {
	if d.SetOwner(tx, to) {
		d.Record(tx, "folder.transferred", audit.Detail{"id": d.FolderID, "to": to.UserID + to.CrewID})
	}
}

// OwnedFolders returns the slugs of the folders that a member or a crew owns, among those that the person reaches.
func (p Person) OwnedFolders(tx *store.Tx, ownerID string) []string {
	return store.Column[string](tx.Query(`SELECT f.slug FROM folder_grants o JOIN folders f ON f.id = o.folder_id
		WHERE o.subject_id = $4 AND o.level = $5 AND `+HoldsOnFolder(Reach)+` ORDER BY f.slug`,
		p.Arguments(ownerID, levelOwn)...))
}

// FolderName is what someone who reaches a folder knows it by.
type FolderName struct {
	ID   string `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
}

// FolderNames names folders for one person, and looks each up once.
type FolderNames struct {
	person Person
	known  map[string]*FolderName
}

// FolderNames starts with none known.
func (p Person) FolderNames() FolderNames { return FolderNames{p, map[string]*FolderName{"": nil}} }

// Of returns nil for the empty id, and for a folder that the person does not reach.
func (n FolderNames) Of(tx *store.Tx, folderID string) *FolderName {
	name, known := n.known[folderID]
	if known {
		return name
	}
	if d, err := n.person.DecideFolder(tx, "@"+folderID, Reach); err == nil {
		name = &FolderName{d.FolderID, d.Slug, d.Name}
	}
	n.known[folderID] = name
	return name
}
