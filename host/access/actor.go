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
func (d Decision) Actor() abi.Actor {
	actor := abi.Actor{ID: d.UserID, Kind: abi.Human, Rights: make([]abi.Right, 0, len(abi.Rights))}
	if d.Task != nil {
		actor.ID, actor.Kind, actor.For = d.Task.AgentID, abi.Agent, d.UserID
	}
	for _, name := range abi.Rights {
		if d.Can(RightNamed(name)) {
			actor.Rights = append(actor.Rights, name)
		}
	}
	return actor
}

// ReaderActor is Actor for the shared version's copy, which a reader views, and exports unless it is governed.
func (d Decision) ReaderActor(governed bool) abi.Actor {
	actor := d.Actor()
	actor.Rights = []abi.Right{abi.RightView}
	if !governed || d.Can(Export) {
		actor.Rights = append(actor.Rights, abi.RightExport)
	}
	return actor
}

// VisitorActor is ReaderActor for the holder of a public link, which no governed document has.
func VisitorActor(linkID string) abi.Actor {
	return abi.Actor{ID: linkID, Kind: abi.Human, Rights: []abi.Right{abi.RightView, abi.RightExport}}
}
