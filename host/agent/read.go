package agent

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// PageBytes is the most of a document that one call returns.
const PageBytes = 48 << 10

// Paged is a JSON value whole, or a part of its text.
type Paged struct {
	Result     json.RawMessage `json:"result,omitempty"`
	Part       string          `json:"part,omitempty"`
	NextOffset int             `json:"next_offset,omitempty"`
	TotalBytes int             `json:"total_bytes,omitempty"`
}

// PageOf returns the part of a JSON value that starts at an offset.
func PageOf(value []byte, offset int) (Paged, error) {
	if offset == 0 && len(value) <= PageBytes {
		return Paged{Result: value}, nil
	}
	if offset < 0 || offset >= len(value) || !utf8.RuneStart(value[offset]) {
		return Paged{}, problem.BadRequest("offset must be a next_offset that the same call returned, at the same version")
	}
	end := min(offset+PageBytes, len(value))
	for end < len(value) && !utf8.RuneStart(value[end]) {
		end--
	}
	return Paged{Part: string(value[offset:end]), NextOffset: end % len(value), TotalBytes: len(value)}, nil
}

type reading struct {
	Query   json.RawMessage `json:"query"`
	Version Number          `json:"version"`
	Offset  int             `json:"offset"`
}

// briefing is what an agent needs to begin.
type briefing struct {
	Application   string          `json:"application"`
	Instruction   string          `json:"instruction,omitempty"`
	WholeDocument bool            `json:"whole_document"`
	Targets       []string        `json:"targets,omitempty"`
	Holder        *lease.Holder   `json:"holder"`
	Query         json.RawMessage `json:"query,omitempty"`
}

type readResult struct {
	*briefing
	Version lease.Number `json:"version"`
	Paged
}

func read(r *Run, in reading) (_ any, err error) {
	var result readResult
	if in.Query == nil || string(in.Query) == "null" {
		result.briefing, result.Version, err = r.brief()
		if err != nil || result.Query == nil {
			return result, err
		}
		in.Query = result.Query
	}
	answer, err := r.Documents.Query(r, r.Ref, int64(in.Version), in.Query)
	result.Version = answer.Version
	if err == nil {
		result.Paged, err = PageOf(answer.Result, in.Offset)
	}
	return result, err
}

// brief picks the application's first query for agents that needs no field.
func (r *Run) brief() (b *briefing, version lease.Number, err error) {
	b = &briefing{Application: r.manifest.ID}
	for _, query := range r.manifest.Queries {
		if query.Agent && needsNoField(query) && b.Query == nil {
			b.Query, _ = json.Marshal(map[string]string{"kind": query.Kind}) // Plain data always encodes.
		}
	}
	err = r.Store.Read(r, func(tx *store.Tx) error {
		at, err := r.Ref.Enter(tx, application.Closed, access.ReadPrivate)
		if err == nil {
			tx.Query(`SELECT instruction, targets FROM tasks WHERE id = $1`, r.task.ID).First(&b.Instruction, store.JSON{Of: &b.Targets})
			b.WholeDocument, b.Holder, version = len(b.Targets) == 0, at.Status(tx).Holder, lease.Number(at.Content.Version)
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	moved, err := r.Documents.MovedTargets(r, r.Ref)
	if moved != nil {
		b.Targets = moved
	}
	return b, version, err
}
