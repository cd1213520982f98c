package agent

import (
	"encoding/json"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
)

const (
	maxReads   = 288
	maxSummary = 2000
)

// number is a positive version or generation, as a string or a JSON number.
type number lease.Number

func (n *number) UnmarshalJSON(value []byte) error {
	var digits json.Number
	if err := json.Unmarshal(value, &digits); err != nil || string(value) == "null" {
		return err
	}
	return (*lease.Number)(n).UnmarshalText([]byte(digits))
}

// change is what applying and proposing have in common.
type change struct {
	RequestID   string          `json:"request_id"`
	BaseVersion number          `json:"base_version"`
	Commands    json.RawMessage `json:"commands"`
}

type held struct {
	Generation number `json:"generation"`
}

type applying struct {
	change
	held
	ReadSet []struct {
		Address string `json:"address"`
		Version number `json:"version"`
	} `json:"read_set"`
}

type proposing struct {
	change
	Summary string `json:"summary"`
}

// craftTools lists the commands under craft_apply alone, since they are most of what a model must read.
func craftTools(manifest *craftpkg.Manifest) []tool {
	generation := decimal("The generation that craft_acquire returned.")
	changeWith := func(command, more schema) schema {
		more["request_id"] = text("A new id for each change. Sending the same request again returns its first result.")
		more["base_version"] = decimal("The version that you read.")
		more["commands"] = listOf(command, abi.MaxBatchCommands, "Run in order, all or nothing.")
		return object(more)
	}
	return []tool{
		newTool("craft_read", "Read the "+manifest.Name+" document. With no query it also gives your instruction, your targets and who is editing. "+
			"A long result comes in parts: repeat the call with the version and next_offset that it returned.",
			object(schema{"query?": anyOf(manifest.Queries), "version?": decimal("The latest when left out."), "offset?": integer("Where the next part starts.")}), true, read),
		newTool("craft_acquire", "Take the document's lease for 15 seconds, to apply changes. It is refused while a person is editing.", object(nil), false, acquire),
		newTool("craft_renew", "Keep the lease for 15 seconds more. craft_apply does so too.", object(schema{"generation": generation}), false,
			func(r *run, in held) (any, error) { return r.Leases.Renew(r, r.ref, lease.Number(in.Generation)) }),
		newTool("craft_apply", "Apply commands as one new version, under your lease. Only its receipt means that they are saved.", changeWith(anyOf(manifest.Commands), schema{
			"generation": generation,
			"read_set?": listOf(object(schema{"address": text("Such as Sheet1!A1:A9, or a block's id."), "version": decimal("When you read it.")}), maxReads,
				"What you worked the change out from. With this, base_version may be older than the latest, as long as neither these nor your targets have changed."),
		}), false, apply),
		newTool("craft_propose", "Offer commands for a person to accept or reject. It needs no lease, and does not change the document.",
			changeWith(typed("object", "One of craft_apply's commands."), schema{"summary?": text("A sentence for the person who will decide.")}), false, propose),
		newTool("craft_release", "Give the lease up, so that people can edit.", object(schema{"generation": generation}), false,
			func(r *run, in held) (any, error) { return r.Leases.Release(r, r.ref, lease.Number(in.Generation)) }),
	}
}

// acquire also gives the version, which can no longer move.
func acquire(r *run, _ struct{}) (any, error) {
	status, err := r.Leases.Acquire(r, r.ref)
	if err != nil {
		return nil, err
	}
	now, err := r.Documents.Status(r, r.ref)
	return struct {
		lease.Status
		Version lease.Number `json:"version"`
	}{status, now.Version}, err
}

func apply(r *run, in applying) (any, error) {
	if in.Generation == 0 || in.BaseVersion == 0 || len(in.ReadSet) > maxReads {
		return nil, problem.BadRequest("generation and base_version are required, and read_set holds at most %d", maxReads)
	}
	request := document.Request{Ref: r.ref, Claim: lease.Claim{Generation: lease.Number(in.Generation)}, Base: int64(in.BaseVersion), Attempt: in.RequestID}
	if in.ReadSet != nil {
		request.ReadSet = []document.Read{}
	}
	for _, read := range in.ReadSet {
		request.ReadSet = append(request.ReadSet, document.Read{Address: read.Address, Version: int64(read.Version)})
	}
	return r.once(in.RequestID, in, func() (any, error) {
		// Applying renews the lease. The write path gives any refusal, after it has looked for a repeat.
		_, _ = r.Leases.Renew(r, r.ref, request.Claim.Generation)
		return r.edit(request, in.Commands)
	})
}

// edit keeps a receipt short, whatever the commands touched.
func (r *run) edit(request document.Request, commands []byte) (document.Receipt, error) {
	const mostRegions = 100
	receipt, err := r.Documents.Edit(r, request, commands)
	if len(receipt.Written)+len(receipt.Changed) > mostRegions {
		receipt.Written, receipt.Changed = nil, nil
	}
	return receipt, err
}

func propose(r *run, in proposing) (any, error) {
	if in.BaseVersion == 0 || len(in.Summary) > maxSummary || strings.ContainsRune(in.Summary, 0) {
		return nil, problem.BadRequest("base_version is required, and summary is text of at most %d bytes", maxSummary)
	}
	return r.once(in.RequestID, in, func() (any, error) {
		return r.Documents.Propose(r, r.ref, document.Offer{RequestID: in.RequestID, Summary: in.Summary, Base: int64(in.BaseVersion), Commands: in.Commands})
	})
}
