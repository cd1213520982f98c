package api

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/store"
)

// The inputs and outputs of the routes about people.
type (
	// OnUser names a member.
	OnUser struct {
		User string `json:"-" path:"user" jsonschema:"the person's email or id"`
	}
	// UserChange alters a member.
	UserChange struct {
		OnUser
		access.MemberChange
	}
	// Invited is a new member and their way in.
	Invited struct {
		access.Joined
		Link string `json:"link,omitempty" jsonschema:"where they choose a password; it works once, for 7 days"`
	}
	// Changed is a member after a change.
	Changed struct {
		access.MemberInfo
		Link string `json:"link,omitempty" jsonschema:"replaces a link whose issuer could not give the new role"`
	}
	// Reset is a link to choose a new password.
	Reset struct {
		Link string `json:"link" jsonschema:"it works once, for 24 hours"`
	}
	// OnSubject names a crew or an agent.
	OnSubject struct {
		Slug string `json:"-" path:"slug" jsonschema:"its slug or id"`
	}
	// CrewMember names someone in a crew.
	CrewMember struct {
		OnSubject
		OnUser
	}
)

// The routes about workspaces, people, crews and agents.
var (
	ListWorkspaces  = define("listWorkspaces", "GET /workspaces", "List your workspaces", plain, listing(access.ListWorkspaces))
	CreateWorkspace = define("createWorkspace", "POST /workspaces", "Create a workspace that you own", creates, submitting(access.CreateWorkspace))

	ListUsers = define("listUsers", "GET /users", "List the workspace's members", plain, listing(access.ListMembers))

	AddUser = define("addUser", "POST /users", "Add someone to the workspace", creates,
		writing(func(tx *store.Tx, c *call, in access.Newcomer) (Invited, error) {
			joined, err := access.AddMember(tx, c.caller, in)
			return Invited{joined, Link(c.origin(), joined.LinkCode)}, err
		}))

	ChangeUser = define("changeUser", "PATCH /users/{user}", "Change a member's name or role, or suspend or resume them", plain,
		writing(func(tx *store.Tx, c *call, in UserChange) (Changed, error) {
			member, code, err := access.ChangeMember(tx, c.caller, in.User, in.MemberChange)
			return Changed{member, Link(c.origin(), code)}, err
		}))

	RemoveUser = define("removeUser", "DELETE /users/{user}", "Take someone out of the workspace", plain,
		doing(func(tx *store.Tx, c *call, in OnUser) error {
			return access.RemoveMember(tx, c.caller, in.User, panel.HandOverToCrews)
		}))

	EraseUser = define("eraseUser", "POST /users/{user}/erase", "Remove someone, and delete their email, name and credentials", plain,
		doing(func(tx *store.Tx, c *call, in OnUser) error {
			return access.EraseUser(tx, c.caller, in.User, panel.HandOverToCrews)
		}))

	ResetUser = define("resetUser", "POST /users/{user}/reset", "Issue a link with which a member chooses a new password", creates,
		writing(func(tx *store.Tx, c *call, in OnUser) (Reset, error) {
			code, err := access.ResetPassword(tx, c.caller, in.User)
			return Reset{Link(c.origin(), code)}, err
		}))

	ListCrews  = define("listCrews", "GET /crews", "List the workspace's crews", plain, listing(panel.ListCrews))
	CreateCrew = define("createCrew", "POST /crews", "Create a crew", creates, submitting(access.Crews.Add))
	DeleteCrew = define("deleteCrew", "DELETE /crews/{slug}", "Delete a crew and its grants", plain, removing(access.Crews))

	AddToCrew      = define("addToCrew", "PUT /crews/{slug}/members/{user}", "Put a member into a crew", plain, settingCrewMember(true))
	RemoveFromCrew = define("removeFromCrew", "DELETE /crews/{slug}/members/{user}", "Take a member out of a crew", plain, settingCrewMember(false))

	ListAgents  = define("listAgents", "GET /agents", "List the registered agents", plain, listing(panel.ListAgents))
	AddAgent    = define("addAgent", "POST /agents", "Register an agent", creates, submitting(agent.Register))
	RemoveAgent = define("removeAgent", "DELETE /agents/{slug}", "Remove an agent and its grants", plain, removing(access.Agents))
)

func removing(registry access.Registry) func(*call, OnSubject) (route.None, error) {
	return doing(func(tx *store.Tx, c *call, in OnSubject) error { return registry.Remove(tx, c.caller, in.Slug) })
}

func settingCrewMember(belongs bool) func(*call, CrewMember) (route.None, error) {
	return doing(func(tx *store.Tx, c *call, in CrewMember) error {
		return access.SetCrewMember(tx, c.caller, in.Slug, in.User, belongs)
	})
}
