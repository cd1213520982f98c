package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// MemberInfo is a person as their workspace sees them.
type MemberInfo struct {
	ID            string     `json:"id"`
	Email         string     `json:"email"`
	Name          string     `json:"name"`
	Role          Role       `json:"role"`
	Suspended     bool       `json:"suspended"`
	JoinedAt      clock.Time `json:"joined_at"`
	Pending       bool       `json:"pending,omitempty" jsonschema:"they have no password, provider identity or API token yet"`
	LinkExpiresAt clock.Time `json:"link_expires_at,omitempty" jsonschema:"when the invitation of someone who is pending ends"`
}

const selectMembers = `SELECT u.id, u.email, u.name, m.role, m.suspended, m.joined_at,
		u.password_hash = '' AND NOT EXISTS (SELECT 1 FROM identities i WHERE i.user_id = u.id)
			AND NOT EXISTS (SELECT 1 FROM credentials c WHERE c.user_id = u.id AND c.kind <> 'link'),
		COALESCE((SELECT MAX(c.expires_at) FROM credentials c WHERE c.user_id = u.id AND c.kind = 'link'), 0)
	FROM members m JOIN users u ON u.id = m.user_id WHERE m.workspace_id = $1 `

func (m *MemberInfo) columns() []any {
	return []any{&m.ID, &m.Email, &m.Name, &m.Role, &m.Suspended, &m.JoinedAt, &m.Pending, &m.LinkExpiresAt}
}

func findMembers(tx *store.Tx, rest string, args ...any) []MemberInfo {
	members := store.All(tx.Query(selectMembers+rest, args...), (*MemberInfo).columns)
	for i, member := range members {
		if !member.Pending || member.LinkExpiresAt <= tx.Now() {
			members[i].LinkExpiresAt = 0
		}
	}
	return members
}

// CanOwn reports whether the member can be given a page.
func (m MemberInfo) CanOwn() bool { return !m.Suspended && m.Role.atLeast(Member) }

// ListMembers returns everyone in the caller's workspace.
func ListMembers(tx *store.Tx, caller Caller) ([]MemberInfo, error) {
	person, err := Enter(tx, caller, Browse)
	if err != nil {
		return nil, err
	}
	return findMembers(tx, `ORDER BY u.email`, person.WorkspaceID), nil
}

// FindMember looks someone up in the person's workspace, by email or id.
func (p Person) FindMember(tx *store.Tx, user string) (MemberInfo, error) {
	found := findMembers(tx, `AND (u.id = $2 OR u.email = $2)`, p.WorkspaceID, foldEmail(user))
	if len(found) == 0 {
		return MemberInfo{}, problem.NotFound("%.80q is not a member of this workspace", user)
	}
	return found[0], nil
}

// Newcomer asks for someone to join a workspace.
type Newcomer struct {
	Email string `json:"email"`
	Name  string `json:"name,omitempty" jsonschema:"the name that others see"`
	Role  Role   `json:"role,omitempty" jsonschema:"owner, admin, member (the default) or viewer"`
	Token bool   `json:"token,omitempty" jsonschema:"issue a first API token in place of an invitation link"`
}

// Joined is a new member and their way in, shown once. Someone who already had an account needs neither.
type Joined struct {
	MemberInfo
	Token    string `json:"token,omitempty"`
	LinkCode string `json:"-"`
}

// AddMember adds someone to the caller's workspace, creating their account if they have none.
func AddMember(tx *store.Tx, caller Caller, newcomer Newcomer) (Joined, error) {
	admin, err := Enter(tx, caller, Administer)
	if err != nil {
		return Joined{}, err
	}
	role, err := admin.appointable(cmp.Or(newcomer.Role, Member))
	if err != nil {
		return Joined{}, err
	}
	email := foldEmail(newcomer.Email)
	if _, err := admin.FindMember(tx, email); err == nil {
		return Joined{}, problem.Conflict("already_member",
			"%s is a member already; a new link comes from `crafthost users reset`", email)
	}
	var userID, passwordHash string
	if !tx.Query(`SELECT id, password_hash FROM users WHERE email = $1`, email).First(&userID, &passwordHash) {
		if userID, err = insertUser(tx, email, newcomer.Name); err != nil {
			return Joined{}, err
		}
	}
	// Another workspace's admin may hold an open link, which must not lead into this one.
	revokeCredentials(tx, `user_id = $1 AND kind = 'link'`, userID)
	insertMember(tx, admin.WorkspaceID, userID, role)
	admin.Record(tx, "member.added", audit.Detail{"user_id": userID, "role": role, "token": newcomer.Token})

	var joined Joined
	if newcomer.Token {
		joined.Token = NewSecret(kindToken)
		credential{
			kind: kindToken, userID: userID, workspaceID: admin.WorkspaceID, name: "first token", scopes: allScopes,
		}.insert(tx, joined.Token)
	} else if passwordHash == "" && admin.governs(tx, userID) {
		joined.LinkCode = addLink(tx, admin.UserID, userID, tx.Now().Add(invitationLifetime))
	}
	joined.MemberInfo, err = admin.FindMember(tx, userID)
	return joined, err
}

func insertUser(tx *store.Tx, email, name string) (string, error) {
	if err := cmp.Or(checkEmail(email), CheckName("name", name)); err != nil {
		return "", err
	}
	id := store.NewID("usr")
	tx.Exec(`INSERT INTO users (id, email, name, created_at) VALUES ($1, $2, $3, $4)`,
		id, email, cmp.Or(strings.TrimSpace(name), email), tx.Now())
	return id, nil
}

func insertMember(tx *store.Tx, workspaceID, userID string, role Role) {
	tx.Exec(`INSERT INTO members (workspace_id, user_id, role, joined_at) VALUES ($1, $2, $3, $4)`,
		workspaceID, userID, role, tx.Now())
	startHistory(tx, workspaceID, userID, workspaceID)
}

// MemberChange alters a member. What is left out stays as it is.
type MemberChange struct {
	Name      string `json:"name,omitempty" jsonschema:"the name that others see, in every workspace"`
	Role      Role   `json:"role,omitempty" jsonschema:"owner, admin, member or viewer"`
	Suspended *bool  `json:"suspended,omitempty"`
}

// ChangeMember sets someone's name or role, or suspends or resumes them. People may change their own name.
// It returns the code of a new link if the change ended the one that they had.
func ChangeMember(
	tx *store.Tx, caller Caller, user string, change MemberChange,
) (_ MemberInfo, linkCode string, _ error) {
	if change.Name != "" {
		member, err := renameMember(tx, caller, user, change.Name)
		if err != nil || change.Role == "" && change.Suspended == nil {
			return member, "", err
		}
	}
	admin, before, err := manageMember(tx, caller, user)
	if err != nil {
		return MemberInfo{}, "", err
	}
	after, err := changeRoleOrStatus(tx, admin, before, change)
	if err != nil {
		return MemberInfo{}, "", err
	}
	if !before.Role.atLeast(after.Role) {
		linkCode = admin.renewLinks(tx, after)
	}
	after, err = admin.FindMember(tx, after.ID)
	return after, linkCode, err
}

func renameMember(tx *store.Tx, caller Caller, user, name string) (MemberInfo, error) {
	person, err := Enter(tx, caller, Browse)
	if err != nil {
		return MemberInfo{}, err
	}
	member, err := person.FindMember(tx, user)
	if err != nil {
		return MemberInfo{}, err
	}
	ownName := member.ID == person.UserID && person.scopes.allow(ScopeAccount)
	// A name shows in every workspace, which a credential that is confined to one does not reach.
	if ownName && person.confinedTo != "" {
		ownName = !tx.Query(`SELECT 1 FROM members WHERE user_id = $1 AND workspace_id <> $2`,
			member.ID, person.confinedTo).Exists()
	}
	if !ownName && !person.governs(tx, member.ID) {
		return MemberInfo{}, problem.Forbidden("only %s, or an admin who manages them in every workspace of theirs, "+
			"may change their name, with a credential that reaches as far", member.Email)
	}
	if err := CheckName("name", name); err != nil {
		return MemberInfo{}, err
	}
	member.Name = cmp.Or(strings.TrimSpace(name), member.Email)
	tx.Exec(`UPDATE users SET name = $2 WHERE id = $1`, member.ID, member.Name)
	person.Record(tx, "member.renamed", audit.Detail{"user_id": member.ID})
	return member, nil
}

func changeRoleOrStatus(
	tx *store.Tx, admin Person, before MemberInfo, change MemberChange,
) (after MemberInfo, err error) {
	after = before
	if change.Role != "" {
		if after.Role, err = admin.appointable(change.Role); err != nil {
			return MemberInfo{}, err
		}
	}
	if change.Suspended != nil {
		after.Suspended = *change.Suspended
	}
	if after == before {
		return after, nil
	}
	if after.Role != Owner || after.Suspended {
		if err := admin.keepAnOwner(tx, before); err != nil {
			return MemberInfo{}, err
		}
	}
	tx.Exec(`UPDATE members SET role = $3, suspended = $4 WHERE workspace_id = $1 AND user_id = $2`,
		admin.WorkspaceID, after.ID, after.Role, after.Suspended)
	revokeLinksOfIssuer(tx, admin.WorkspaceID, after.ID)
	if before.Role == Viewer && after.Role != Viewer {
		startEditorsHistory(tx, admin.WorkspaceID, after.ID)
	}
	admin.Record(tx, "member.changed",
		audit.Detail{"user_id": after.ID, "role": after.Role, "suspended": after.Suspended})
	personChanged(tx, admin.WorkspaceID, after.ID)
	return after, nil
}

func manageMember(tx *store.Tx, caller Caller, user string) (admin Person, member MemberInfo, err error) {
	if admin, err = Enter(tx, caller, Administer); err != nil {
		return admin, member, err
	}
	member, err = admin.FindMember(tx, user)
	if err == nil && !admin.Role.manages(member.Role) {
		err = problem.Forbidden("only an OWNER may manage someone whose role is %s", member.Role)
	}
	return admin, member, err
}

func (r Role) manages(other Role) bool { return r == Owner || r == Admin && !other.atLeast(Admin) }

func (p Person) appointable(role Role) (Role, error) {
	known := Role(strings.ToUpper(string(role)))
	if !slices.Contains(ranks, known) {
		return "", problem.BadRequest("role must be owner, admin, member or viewer, not %.40q", role)
	}
	if !p.Role.manages(known) {
		return "", problem.Forbidden("only an OWNER may appoint an %s", known)
	}
	return known, nil
}

// governs reports whether p manages the user in every workspace of theirs, and so may open their account.
func (p Person) governs(tx *store.Tx, userID string) bool {
	theirs := store.All(tx.Query(`SELECT workspace_id, role FROM members WHERE user_id = $1`, userID),
		func(m *membership) []any { return []any{&m.workspaceID, &m.role} })
	return !slices.ContainsFunc(theirs, func(m membership) bool {
		there, err := p.enter(m.workspaceID, Administer)
		return err != nil || !there.Role.manages(m.role)
	})
}

func (p Person) keepAnOwner(tx *store.Tx, leaving MemberInfo) error {
	if leaving.Role == Owner && !tx.Query(`SELECT 1 FROM members
		WHERE workspace_id = $1 AND user_id <> $2 AND role = 'OWNER' AND NOT suspended`,
		p.WorkspaceID, leaving.ID).Exists() {
		return problem.Conflict("last_owner",
			"%s is the workspace's only active OWNER; appoint another first", leaving.Email)
	}
	return nil
}
