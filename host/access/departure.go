package access

import (
	"strings"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// HandOver gives new owners to those of a leaver's pages that can do without a person's choice.
type HandOver func(tx *store.Tx, admin Person, leaverID string)

// RemoveMember takes someone out of the caller's workspace, unless they still own pages or folders there after handOver.
func RemoveMember(tx *store.Tx, caller Caller, user string, handOver HandOver) error {
	admin, member, err := manageMember(tx, caller, user)
	if err != nil {
		return err
	}
	if err := admin.keepAnOwner(tx, member); err != nil {
		return err
	}
	handOver(tx, admin, member.ID)
	owned := store.Column[string](tx.Query(`SELECT slug FROM pages
		WHERE workspace_id = $1 AND owner_user_id = $2 AND deleted_at = 0 ORDER BY slug`, admin.WorkspaceID, member.ID))
	if len(owned) > 0 {
		return problem.Conflict("page_ownership_transfer_required",
			"%s still owns pages (%.200s); hand them over with `crafthost doc transfer --from %s --to EMAIL`",
			member.Email, strings.Join(owned, ", "), member.Email).With("pages", owned)
	}
	if folders := admin.OwnedFolders(tx, member.ID); len(folders) > 0 {
		return problem.Conflict("page_ownership_transfer_required",
			"%s still owns folders (%.200s); hand them over with `crafthost doc transfer --from %s --to EMAIL`",
			member.Email, strings.Join(folders, ", "), member.Email).With("folders", folders)
	}
	admin.removeGrantsTo(tx, member.ID)
	tx.Exec(`DELETE FROM crew_members WHERE user_id = $2 AND crew_id IN (SELECT id FROM crews WHERE workspace_id = $1)`,
		admin.WorkspaceID, member.ID)
	tx.Exec(`DELETE FROM members WHERE workspace_id = $1 AND user_id = $2`, admin.WorkspaceID, member.ID)
	revokeCredentials(tx, `user_id = $1 AND kind = 'link'`, member.ID)
	revokeLinksOfIssuer(tx, admin.WorkspaceID, member.ID)
	admin.Record(tx, "member.removed", audit.Detail{"user_id": member.ID})
	personChanged(tx, admin.WorkspaceID, member.ID)
	return nil
}

// EraseUser removes someone from the caller's workspace and then deletes their
// email, name, password and credentials. Their revisions stay, under an anonymous id.
// A host administrator can also erase someone who has already left every workspace.
func EraseUser(tx *store.Tx, caller Caller, user string, handOver HandOver) error {
	admin, err := Enter(tx, caller, Administer)
	if err != nil {
		return err
	}
	member, notMember := admin.FindMember(tx, user)
	userID := member.ID
	if notMember == nil {
		if err := RemoveMember(tx, caller, userID, handOver); err != nil {
			return err
		}
	} else if admin.Meets(AdministerHost) != nil ||
		!tx.Query(`SELECT id FROM users WHERE email = $1 OR id = $1`, foldEmail(user)).First(&userID) {
		return notMember
	}
	if tx.Query(`SELECT 1 FROM members WHERE user_id = $1`, userID).Exists() {
		return problem.Conflict("member_elsewhere",
			"%.80s belongs to another workspace; remove them there first", user)
	}
	revokeCredentials(tx, `user_id = $1`, userID)
	forgetIdentities(tx, userID)
	tx.Exec(`DELETE FROM sessions WHERE user_id = $1`, userID)
	tx.Exec(`UPDATE users SET email = NULL, name = 'Erased person', password_hash = '' WHERE id = $1`, userID)
	admin.Record(tx, "member.erased", audit.Detail{"user_id": userID})
	return nil
}
