package abi

import "slices"

// Actor is who sends a batch or a query. The host stores it with each revision, so it holds ids and no name.
type Actor struct {
	ID   string    `json:"id"`
	Kind ActorKind `json:"kind"`
	// For is the person whom an agent acts for.
	For string `json:"for,omitempty"`
	// AcceptedBy is the person who accepted an agent's proposal.
	AcceptedBy string  `json:"accepted_by,omitempty"`
	Rights     []Right `json:"rights"`
	Roles      []Role  `json:"roles,omitempty"`
}

// ActorKind tells people from programs.
type ActorKind string

// The kinds of Actor.
const (
	Human   ActorKind = "human"
	Service ActorKind = "service"
	Agent   ActorKind = "agent"
)

// Right is something that an Actor may do with a document, and that a command or query can need.
type Right string

// The rights.
const (
	RightView    Right = "view"
	RightExport  Right = "export"
	RightWrite   Right = "write"
	RightApprove Right = "approve"
	RightRun     Right = "run"
	RightManage  Right = "manage"
)

// Rights lists them all, in the order in which an Actor has them.
var Rights = []Right{RightView, RightExport, RightWrite, RightApprove, RightRun, RightManage}

// Role is a name that an admin has given to someone.
type Role struct {
	Name string `json:"name"`
	// Origin is the id of the person who holds the role: the actor, or someone who lent it.
	Origin string `json:"origin"`
}

// Can reports whether the actor has a right.
func (a *Actor) Can(right Right) bool { return slices.Contains(a.Rights, right) }

// Equal reports whether an engine could not tell the two apart.
func (a *Actor) Equal(other Actor) bool {
	return a.ID == other.ID && a.Kind == other.Kind && a.For == other.For && a.AcceptedBy == other.AcceptedBy &&
		slices.Equal(a.Rights, other.Rights) && slices.Equal(a.Roles, other.Roles)
}
