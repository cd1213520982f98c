package access

import (
	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Task is what an agent's credential is bound to, besides its person.
type Task struct {
	ID, PageID, AgentID string
	// Mandate is what the agent may write, as the document stood at Base.
	Mandate []abi.Region
	Base    int64
}

// taskRights are all that an agent can borrow. It never approves, runs, grants, shares, publishes or manages.
const taskRights = Reach | Observe | ReadPrivate | Export | Edit

// NewAgentCaller returns the claim of a task's credential. No other Caller accepts one, and this one accepts no other.
func NewAgentCaller(secret string) Caller { return Caller{secretHash: HashSecret(secret), agent: true} }

// bindTask keeps people's and agents' credentials each to their own door.
func (p *Person) bindTask(tx *store.Tx, caller Caller) error {
	switch isTask := p.kind == kindTask; {
	case isTask && !caller.agent:
		return problem.Forbidden("a task's credential works only with the MCP tools")
	case !isTask && caller.agent:
		return problem.Forbidden("MCP needs a task's credential; get one with `crafthost craft task start`")
	case !isTask:
		return nil
	}
	p.Task = &Task{}
	if !tx.Query(`SELECT id, page_id, agent_id, mandate, base_version FROM tasks WHERE credential_id = $1`,
		p.CredentialID).
		First(&p.Task.ID, &p.Task.PageID, &p.Task.AgentID, store.JSON{Of: &p.Task.Mandate}, &p.Task.Base) {
		return errUnauthenticated
	}
	// What only an admin's role allows is never lent.
	for i, m := range p.memberships {
		if m.role.atLeast(Admin) {
			p.memberships[i].role = Member
		}
	}
	return nil
}

// lend narrows a person's rights to what their agent gets.
func (d *Decision) lend() {
	d.rights &= taskRights
	d.HistoryFrom = max(d.HistoryFrom, d.Task.Base)
	if d.PageID != d.Task.PageID {
		d.rights = 0
	}
}

// TaskID is empty for a person.
func (p Person) TaskID() string {
	if p.Task == nil {
		return ""
	}
	return p.Task.ID
}

// AgentsEnabled reports whether the workspace's admins allow tasks.
func (p Person) AgentsEnabled(tx *store.Tx) bool {
	return tx.Query(`SELECT 1 FROM workspaces WHERE id = $1 AND agents_enabled`, p.WorkspaceID).Exists()
}

// EnableAgents turns tasks on, or turns them off and ends those that are running.
func EnableAgents(tx *store.Tx, caller Caller, enabled bool) error {
	admin, err := Enter(tx, caller, Administer)
	if err != nil {
		return err
	}
	changed := tx.Change(`UPDATE workspaces SET agents_enabled = $2 WHERE id = $1 AND agents_enabled <> $2`,
		admin.WorkspaceID, enabled)
	if changed > 0 {
		admin.Record(tx, "agents.set", audit.Detail{"enabled": enabled})
	}
	if !enabled {
		revokeCredentials(tx, `kind = 'task' AND workspace_id = $1`, admin.WorkspaceID)
	}
	return nil
}

// IssueTaskCredential stores a credential that ends with the person's own, and returns its id.
func (p Person) IssueTaskCredential(tx *store.Tx, secret string, expiresAt clock.Time) string {
	id := credential{
		kind: kindTask, userID: p.UserID, workspaceID: p.WorkspaceID, scopes: Scopes{ScopeWrite}, expiresAt: expiresAt,
	}.insert(tx, secret)
	tx.Exec(`UPDATE credentials SET parent_id = $2 WHERE id = $1`, id, p.CredentialID)
	return id
}

// EndTask revokes a task's credential, which retires its admission and frees its lease.
func EndTask(tx *store.Tx, taskID string) {
	revokeCredentials(tx, `id IN (SELECT credential_id FROM tasks WHERE id = $1)`, taskID)
}
