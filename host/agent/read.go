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

// pageBytes is the most of a document that one call returns.
const pageBytes = 48 << 10

// paged is a JSON value whole, or a part of its text.
type paged struct {
	Result     json.RawMessage `json:"result,omitempty"`
	Part       string          `json:"part,omitempty"`
	NextOffset int             `json:"next_offset,omitempty"`
	TotalBytes int             `json:"total_bytes,omitempty"`
}

func pageOf(value []byte, offset int) (paged, error) {
	if offset == 0 && len(value) <= pageBytes {
		return paged{Result: value}, nil
	}
	if offset < 0 || offset >= len(value) || !utf8.RuneStart(value[offset]) {
		return paged{}, problem.BadRequest("offset must be a next_offset that the same call returned, at the same version")
	}
	end := min(offset+pageBytes, len(value))
	for end < len(value) && !utf8.RuneStart(value[end]) {
		end--
	}
	return paged{Part: string(value[offset:end]), NextOffset: end % len(value), TotalBytes: len(value)}, nil
}

type reading struct {
	Query   json.RawMessage `json:"query"`
	Version number          `json:"version"`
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
	paged
}

func read(r *run, in reading) (_ any, err error) {
	var result readResult
	if in.Query == nil || string(in.Query) == "null" {
		if result.briefing, result.Version, err = r.brief(); err != nil || result.Query == nil {
			return result, err
		}
		in.Query = result.Query
	}
	answer, err := r.Documents.Query(r, r.ref, int64(in.Version), in.Query)
	if result.Version = answer.Version; err == nil {
		result.paged, err = pageOf(answer.Result, in.Offset)
	}
	return result, err
}

// brief picks the application's first query for agents that needs no field.
func (r *run) brief() (b *briefing, version lease.Number, err error) {
	b = &briefing{Application: r.manifest.ID}
	for _, query := range r.manifest.Queries {
		if query.Agent && needsNoField(query) && b.Query == nil {
			b.Query, _ = json.Marshal(map[string]string{"kind": query.Kind}) // Plain data always encodes.
		}
	}
	err = r.Store.Read(r, func(tx *store.Tx) error {
		at, err := r.ref.Enter(tx, application.Closed, access.ReadPrivate)
		if err == nil {
			tx.Query(`SELECT instruction, targets FROM tasks WHERE id = $1`, r.task.ID).First(&b.Instruction, store.JSON{Of: &b.Targets})
			b.WholeDocument, b.Holder, version = len(b.Targets) == 0, at.Status(tx).Holder, lease.Number(at.Content.Version)
		}
		return err
	})
	return b, version, err
}
