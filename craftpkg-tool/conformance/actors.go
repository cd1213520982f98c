package conformance

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/sandbox"
)

var (
	writerRights = []abi.Right{abi.RightView, abi.RightExport, abi.RightWrite}
	// owner sends the examples.
	owner = &abi.Actor{ID: "owner", Kind: abi.Human, Rights: abi.Rights}
	// actors send the generated commands. Nil is the sender of a revision that was stored without one.
	actors = []*abi.Actor{
		owner,
		nil,
		{ID: "writer", Kind: abi.Human, Rights: writerRights, Roles: []abi.Role{{Name: "author", Origin: "writer"}}},
		{ID: "deputy", Kind: abi.Human, Rights: abi.Rights, Roles: []abi.Role{{Name: "reviewer", Origin: "owner"}}},
		{ID: "approver", Kind: abi.Human, Rights: []abi.Right{abi.RightView, abi.RightApprove}},
		{ID: "service", Kind: abi.Service, Rights: []abi.Right{abi.RightView, abi.RightWrite, abi.RightRun}},
		{ID: "agent", Kind: abi.Agent, For: "writer", Rights: writerRights},
		{ID: "agent", Kind: abi.Agent, For: "writer", AcceptedBy: "owner", Rights: writerRights},
	}
)

func (s Step) actor() sandbox.Actor {
	if s.Actor == nil {
		return nil
	}
	return sandbox.EncodeActor(*s.Actor)
}

// may reports whether a host would let the actor send what needs these rights.
func may(actor *abi.Actor, needed ...abi.Right) bool {
	held := writerRights
	if actor != nil {
		held = actor.Rights
	}
	return !slices.ContainsFunc(needed, func(right abi.Right) bool { return !slices.Contains(held, right) })
}

// rightsFor lists the right that each command needs.
func rightsFor(manifest *craftpkg.Manifest, commands []json.RawMessage) (rights []abi.Right) {
	for _, command := range commands {
		var named struct{ Kind string }
		_ = json.Unmarshal(command, &named) // Apply refuses a command without a kind.
		for _, declared := range manifest.Commands {
			if declared.Kind == named.Kind {
				rights = append(rights, cmp.Or(declared.Right, abi.RightWrite))
			}
		}
	}
	return rights
}
