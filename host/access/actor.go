package access

import "github.com/crafthost/crafthost/abi"

var rightsByName = map[abi.Right]Right{
	abi.RightView:    ReadPrivate,
	abi.RightExport:  Export,
	abi.RightWrite:   Edit,
	abi.RightApprove: Approve,
	abi.RightRun:     Run,
	abi.RightManage:  Manage,
}

// RightNamed returns the right that a manifest's name stands for.
func RightNamed(name abi.Right) Right { return rightsByName[name] }

// Actor describes the caller to an engine.
func (s Decision) Actor() abi.Actor {
	actor := abi.Actor{ID: s.UserID, Kind: abi.Human, Rights: []abi.Right{}}
	if s.Task != nil {
		actor.ID, actor.Kind, actor.For = s.Task.AgentID, abi.Agent, s.UserID
	}
	for _, name := range abi.Rights {
		if s.Can(RightNamed(name)) {
			actor.Rights = append(actor.Rights, name)
		}
	}
	return actor
}
