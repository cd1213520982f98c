package workbook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document"
)

const (
	maxReadCells  = 256
	maxReadRanges = agent.MaxReads - maxReadCells
	// maxListedRegions keeps a receipt short, whatever its command touched.
	maxListedRegions = 100
)

type object = map[string]any

// tools take no lease of their own.
func tools() []agent.Tool {
	return []agent.Tool{
		agent.NewTool("workbook_read",
			"Read the workbook's revision and its native form. craft_read can ask for a range instead, "+
				"which is shorter.",
			agent.Object(agent.Schema{
				"rev?":    agent.Integer("The latest when left out."),
				"offset?": agent.Integer("Where the next part starts."),
			}), true, readTool),
		agent.NewTool("workbook_apply",
			"Apply one command with no lease. Without read_set, base_rev must be the latest; "+
				"with one, even an empty one, other people's edits elsewhere do not matter.",
			agent.Object(agent.Schema{"request": changeSchema()}), false, applyTool),
		agent.NewTool("workbook_status", "Get the receipt of one of this task's changes.",
			agent.Object(agent.Schema{"mutation_id": agent.Text("The change's id.")}), true, statusTool),
		agent.NewTool("workbook_commits", "List the revisions after one, from this task's start on.",
			agent.Object(agent.Schema{
				"since": agent.Integer("The last revision that you know."),
				"limit?": agent.Integer(fmt.Sprintf("At most %d; %d when left out.", document.MaxCommits,
					document.UsualCommits)),
			}), true, commitsTool),
	}
}

func changeSchema() agent.Schema {
	sheet, rev := agent.Text("The sheet's name."), agent.Integer("The revision at which you read it.")
	cell := agent.Object(agent.Schema{"sheet": sheet, "cell": agent.Text("Such as A1."), "rev": rev})
	area := agent.Object(agent.Schema{
		"sheet": sheet, "start": agent.Text("Such as C1."), "end": agent.Text("Such as C8."), "rev": rev,
		"structure_rev?": agent.Integer("From workbook_read."),
	})
	const command = `One of craft_apply's commands, such as ` +
		`{"kind":"cell.set","sheet":"Sheet1","cell":"B2","input":"42"}.`
	return agent.Object(agent.Schema{
		"mutation_id": agent.Text("A new id for each change. Sending the same request again returns its first result."),
		"base_rev":    agent.Integer("The revision that you read."),
		"generation?": agent.Integer("The generation that workbook_read returned."),
		"command":     agent.Schema{"type": "object", "description": command},
		"read_set?": agent.Object(agent.Schema{
			"cells?":  agent.ListOf(cell, maxReadCells, "Cells that you used."),
			"ranges?": agent.ListOf(area, maxReadRanges, "Ranges that you used."),
		}),
	})
}

// The tools' arguments.
type (
	readArguments struct {
		Rev    agent.Number `json:"rev"`
		Offset int          `json:"offset"`
	}
	applyArguments struct {
		Request change `json:"request"`
	}
	statusArguments struct {
		MutationID string `json:"mutation_id"`
	}
	commitsArguments struct {
		Since int64 `json:"since"`
		Limit int64 `json:"limit"`
	}
	change struct {
		MutationID string          `json:"mutation_id"`
		BaseRev    agent.Number    `json:"base_rev"`
		Generation agent.Number    `json:"generation"`
		Command    json.RawMessage `json:"command"`
		ReadSet    *readSet        `json:"read_set"`
	}
	readSet struct {
		Cells  []cellsRead `json:"cells"`
		Ranges []cellsRead `json:"ranges"`
	}
	// cellsRead is one cell, or a range from Start to End.
	cellsRead struct {
		Sheet string       `json:"sheet"`
		Cell  string       `json:"cell"`
		Start string       `json:"start"`
		End   string       `json:"end"`
		Rev   agent.Number `json:"rev"`
		// StructureRev is not needed: any rearrangement since Rev shows in the history.
		StructureRev int64 `json:"structure_rev"`
	}
)

func (s *readSet) isTooLong() bool {
	return s != nil && (len(s.Cells) > maxReadCells || len(s.Ranges) > maxReadRanges)
}

// reads tells an empty read set from none.
func (s *readSet) reads() []document.Read {
	if s == nil {
		return nil
	}
	reads := []document.Read{}
	for _, cells := range slices.Concat(s.Cells, s.Ranges) {
		sheet := "'" + strings.ReplaceAll(cells.Sheet, "'", "''") + "'"
		area := cmp.Or(cells.Cell, cells.Start+":"+cells.End)
		reads = append(reads, document.Read{Address: sheet + "!" + area, Version: int64(cells.Rev)})
	}
	return reads
}

func readTool(r *agent.Run, in readArguments) (any, error) {
	read, err := r.Documents.Read(r, r.Ref, int64(in.Rev))
	if err != nil {
		return nil, err
	}
	part, err := agent.PageOf(read.Bytes, in.Offset)
	snapshot := part.Result
	part.Result = nil
	return struct {
		Rev          int64           `json:"rev"`
		Generation   int64           `json:"generation"`
		StructureRev int64           `json:"structure_rev"`
		Snapshot     json.RawMessage `json:"snapshot,omitempty"`
		agent.Paged
	}{int64(read.Version), read.Epoch, read.LastWhole, snapshot, part}, err
}

func applyTool(r *agent.Run, arguments applyArguments) (any, error) {
	in := arguments.Request
	if in.BaseRev == 0 || in.ReadSet.isTooLong() {
		return nil, problem.BadRequest("base_rev is required, and read_set holds at most %d cells and %d ranges",
			maxReadCells, maxReadRanges)
	}
	request := document.Request{
		Ref: r.Ref, Base: int64(in.BaseRev), Epoch: int64(in.Generation), Attempt: in.MutationID,
		ReadSet: in.ReadSet.reads(),
	}
	return r.Once(in.MutationID, in, func() (any, error) {
		receipt, err := r.Documents.Edit(r, request, slices.Concat([]byte("["), in.Command, []byte("]")))
		listed := effects(receipt.Written, receipt.Moves, receipt.Outdates)
		if len(listed)+len(receipt.Changed) > maxListedRegions {
			receipt.Written, receipt.Moves, receipt.Outdates = nil, nil, nil
		}
		return toolReceipt(receipt), err
	})
}

func statusTool(r *agent.Run, in statusArguments) (any, error) {
	outcome, err := r.Documents.Outcome(r, r.Ref, in.MutationID)
	receipt := toolReceipt(outcome.Receipt)
	return object{"receipt": receipt, "head_rev": int64(outcome.Head), "generation": outcome.Epoch}, err
}

func toolReceipt(r document.Receipt) object {
	receipt := object{
		"mutation_id": r.AttemptID, "rev": int64(r.Version), "generation": r.Epoch,
		"durability": r.Durability, "unchanged": r.Unchanged, "effects": effects(r.Written, r.Moves, r.Outdates),
	}
	if len(r.Result) > 0 {
		receipt["result"] = r.Result
	}
	return receipt
}

// commitsTool stops at a page's worth. A revision that is larger than that by itself is reported as a snapshot.
func commitsTool(r *agent.Run, in commitsArguments) (any, error) {
	limit := min(max(cmp.Or(in.Limit, document.UsualCommits), 1), document.MaxCommits)
	feed, err := r.Documents.Commits(r, r.Ref, in.Since, limit)
	commits, room := []object{}, agent.PageBytes
	for _, commit := range feed.Commits {
		entry := object{
			"rev": int64(commit.Version), "kind": kindSnapshot, "actor_label": commit.ActorLabel, "own": commit.Own,
		}
		if commit.Commands != nil && len(commit.Commands) <= agent.PageBytes {
			room -= len(commit.Commands)
			if room < 0 {
				break
			}
			entry["kind"], entry["ops"] = kindCells, commit.Commands
		}
		commits = append(commits, entry)
	}
	return object{
		"head_rev": int64(feed.Head), "generation": feed.Epoch, "min_since": feed.MinSince, "commits": commits,
	}, err
}
