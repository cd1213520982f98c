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

// MaxReads bounds a read set.
const MaxReads = 288

const maxSummary = 2000

// Number is a positive version or generation, as a string or a JSON number.
type Number lease.Number

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(value []byte) error {
	var digits json.Number
	if err := json.Unmarshal(value, &digits); err != nil || string(value) == "null" {
		return err
	}
	return (*lease.Number)(n).UnmarshalText([]byte(digits))
}

// change is what applying and proposing have in common.
type change struct {
	RequestID   string          `json:"request_id"`
	BaseVersion Number          `json:"base_version"`
	Commands    json.RawMessage `json:"commands"`
}

type held struct {
	Generation Number `json:"generation"`
}

type applying struct {
	change
	held
	Rebase  bool `json:"rebase,omitempty"`
	ReadSet []struct {
		Address string `json:"address"`
		Version Number `json:"version"`
	} `json:"read_set"`
}

type proposing struct {
	change
	Summary string `json:"summary"`
}

// craftTools lists the commands under craft_apply alone, since they are most of what a model must read.
func craftTools(manifest *craftpkg.Manifest) []Tool {
	generation := decimal("The generation that craft_acquire returned.")
	changeWith := func(command, more Schema) Schema {
		more["request_id"] = Text("A new id for each change. Sending the same request again returns its first result.")
		more["base_version"] = decimal("The version that you read.")
		more["commands"] = ListOf(command, abi.MaxBatchCommands, "Run in order, all or nothing.")
		return Object(more)
	}
	return []Tool{
		NewTool("craft_read", "Read the "+manifest.Name+" document. With no query it also gives your instruction, your targets and who is editing. "+
			"A long result comes in parts: repeat the call with the version and next_offset that it returned.",
			Object(Schema{"query?": anyOf(manifest.Queries), "version?": decimal("The latest when left out."), "offset?": Integer("Where the next part starts.")}), true, read),
		NewTool("craft_acquire", "Take the document's lease for 15 seconds, to apply changes. It is refused while a person is editing.", Object(nil), false, acquire),
		NewTool("craft_renew", "Keep the lease for 15 seconds more. craft_apply does so too.", Object(Schema{"generation": generation}), false,
			func(r *Run, in held) (any, error) { return r.Leases.Renew(r, r.Ref, lease.Number(in.Generation)) }),
		NewTool("craft_apply", "Apply commands as one new version, under your lease. Only its receipt means that they are saved.", changeWith(anyOf(manifest.Commands), Schema{
			"generation": generation,
			"rebase?":    typed("boolean", "With true, base_version may be older than the latest: the commands follow what has moved since, and are refused only where they clash."),
			"read_set?": ListOf(Object(Schema{"address": Text("A range or an id, in the application's own notation."), "version": decimal("When you read it.")}), MaxReads,
				"What you worked the change out from. With this, base_version may be older than the latest, as long as neither these nor your targets have changed."),
		}), false, apply),
		NewTool("craft_propose", "Offer commands for a person to accept or reject. It needs no lease, and does not change the document.",
			changeWith(typed("object", "One of craft_apply's commands."), Schema{"summary?": Text("A sentence for the person who will decide.")}), false, propose),
		NewTool("craft_release", "Give the lease up, so that people can edit.", Object(Schema{"generation": generation}), false,
			func(r *Run, in held) (any, error) { return r.Leases.Release(r, r.Ref, lease.Number(in.Generation)) }),
	}
}

// acquire also gives the version, which can no longer move.
func acquire(r *Run, _ struct{}) (any, error) {
	status, err := r.Leases.Acquire(r, r.Ref)
	if err != nil {
		return nil, err
	}
	now, err := r.Documents.Status(r, r.Ref)
	return struct {
		lease.Status
		Version lease.Number `json:"version"`
	}{status, now.Version}, err
}

func apply(r *Run, in applying) (any, error) {
	if in.Generation == 0 || in.BaseVersion == 0 || len(in.ReadSet) > MaxReads {
		return nil, problem.BadRequest("generation and base_version are required, and read_set holds at most %d", MaxReads)
	}
	request := document.Request{Ref: r.Ref, Claim: lease.Claim{Generation: lease.Number(in.Generation)}, Base: int64(in.BaseVersion), Attempt: in.RequestID}
	request.Rebase = in.Rebase
	if in.ReadSet != nil {
		request.ReadSet = []document.Read{}
	}
	for _, read := range in.ReadSet {
		request.ReadSet = append(request.ReadSet, document.Read{Address: read.Address, Version: int64(read.Version)})
	}
	return r.Once(in.RequestID, in, func() (any, error) {
		// Applying renews the lease. The write path gives any refusal, after it has looked for a repeat.
		_, _ = r.Leases.Renew(r, r.Ref, request.Claim.Generation)
		return r.edit(request, in.Commands)
	})
}

// edit keeps a receipt short, whatever the commands touched.
func (r *Run) edit(request document.Request, commands []byte) (document.Receipt, error) {
	const mostRegions, mostCommandBytes = 100, 4 << 10
	receipt, err := r.Documents.Edit(r, request, commands)
	regions := len(receipt.Written) + len(receipt.Changed) + len(receipt.Moves)
	for _, move := range receipt.Moves {
		regions += len(move.Order)
	}
	if regions > mostRegions {
		receipt.Written, receipt.Changed, receipt.Moves = nil, nil, nil
	}
	if len(receipt.Rebased) > mostCommandBytes {
		receipt.Rebased = nil
	}
	return receipt, err
}

func propose(r *Run, in proposing) (any, error) {
	if in.BaseVersion == 0 || len(in.Summary) > maxSummary || strings.ContainsRune(in.Summary, 0) {
		return nil, problem.BadRequest("base_version is required, and summary is text of at most %d bytes", maxSummary)
	}
	return r.Once(in.RequestID, in, func() (any, error) {
		return r.Documents.Propose(r, r.Ref, document.Offer{RequestID: in.RequestID, Summary: in.Summary, Base: int64(in.BaseVersion), Commands: in.Commands})
	})
}
