package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document"
)

// The workbook tools are the general ones in a spreadsheet's words. They take no lease of their own.

// WorkbookApplication is the application that the workbook tools and routes are for.
const WorkbookApplication = "sheet"

const (
	maxReadCells  = 256
	maxReadRanges = maxReads - maxReadCells
)

type workbookRequest struct {
	MutationID string          `json:"mutation_id"`
	BaseRev    number          `json:"base_rev"`
	Generation number          `json:"generation"`
	Command    json.RawMessage `json:"command"`
	ReadSet    *struct {
		Cells  []cellsRead `json:"cells"`
		Ranges []cellsRead `json:"ranges"`
	} `json:"read_set"`
}

// cellsRead is one cell, or a range from Start to End.
type cellsRead struct {
	Sheet string `json:"sheet"`
	Cell  string `json:"cell"`
	Start string `json:"start"`
	End   string `json:"end"`
	Rev   number `json:"rev"`
	// StructureRev is not needed: any rearrangement since Rev shows in the history.
	StructureRev int64 `json:"structure_rev"`
}

func (c cellsRead) read() document.Read {
	area := c.Cell
	if area == "" {
		area = c.Start + ":" + c.End
	}
	return document.Read{Address: "'" + strings.ReplaceAll(c.Sheet, "'", "''") + "'!" + area, Version: int64(c.Rev)}
}

func workbookTools(manifest *craftpkg.Manifest) []tool {
	if manifest.ID != WorkbookApplication {
		return nil
	}
	sheet, rev := text("The sheet's name."), integer("The revision at which you read it.")
	request := object(schema{
		"mutation_id": text("A new id for each change. Sending the same request again returns its first result."),
		"base_rev":    integer("The revision that you read."), "generation?": integer("The generation that workbook_read returned."),
		"command": schema{"type": "object", "description": "One of craft_apply's commands, such as {\"kind\":\"cell.set\",\"sheet\":\"Sheet1\",\"cell\":\"B2\",\"input\":\"42\"}."},
		"read_set?": object(schema{
			"cells?": listOf(object(schema{"sheet": sheet, "cell": text("Such as A1."), "rev": rev}), maxReadCells, "Cells that you used."),
			"ranges?": listOf(object(schema{"sheet": sheet, "start": text("Such as C1."), "end": text("Such as C8."), "rev": rev, "structure_rev?": integer("From workbook_read.")}),
				maxReadRanges, "Ranges that you used."),
		}),
	})
	offset := integer("Where the next part starts.")
	return []tool{
		newTool("workbook_read", "Read the workbook's revision and its native form. craft_read can ask for a range instead, which is shorter.",
			object(schema{"rev?": integer("The latest when left out."), "offset?": offset}), true, readWorkbook),
		newTool("workbook_apply", "Apply one command with no lease. Without read_set, base_rev must be the latest; with one, even an empty one, other people's edits elsewhere do not matter.",
			object(schema{"request": request}), false, applyToWorkbook),
		newTool("workbook_status", "Get the receipt of one of this task's changes.", object(schema{"mutation_id": text("The change's id.")}), true,
			func(r *run, in struct {
				MutationID string `json:"mutation_id"`
			}) (any, error) {
				outcome, err := r.Documents.Outcome(r, r.ref, in.MutationID)
				return schema{"receipt": workbookReceiptOf(outcome.Receipt), "head_rev": int64(outcome.Head), "generation": outcome.Epoch}, err
			}),
		newTool("workbook_commits", "List the revisions after one, from this task's start on.",
			object(schema{"since": integer("The last revision that you know."), "limit?": integer(fmt.Sprintf("At most %d; %d when left out.", document.MaxCommits, document.UsualCommits))}), true, listCommits),
	}
}

func readWorkbook(r *run, in struct {
	Rev    number `json:"rev"`
	Offset int    `json:"offset"`
}) (any, error) {
	read, err := r.Documents.Read(r, r.ref, int64(in.Rev))
	if err != nil {
		return nil, err
	}
	part, err := pageOf(read.Bytes, in.Offset)
	snapshot := part.Result
	part.Result = nil
	return struct {
		Rev          int64           `json:"rev"`
		Generation   int64           `json:"generation"`
		StructureRev int64           `json:"structure_rev"`
		Snapshot     json.RawMessage `json:"snapshot,omitempty"`
		paged
	}{int64(read.Version), read.Epoch, read.LastWhole, snapshot, part}, err
}

func applyToWorkbook(r *run, wrapped struct {
	Request workbookRequest `json:"request"`
}) (any, error) {
	in := wrapped.Request
	request := document.Request{Ref: r.ref, Base: int64(in.BaseRev), Epoch: int64(in.Generation), Attempt: in.MutationID}
	if in.BaseRev == 0 || in.ReadSet != nil && (len(in.ReadSet.Cells) > maxReadCells || len(in.ReadSet.Ranges) > maxReadRanges) {
		return nil, problem.BadRequest("base_rev is required, and read_set holds at most %d cells and %d ranges", maxReadCells, maxReadRanges)
	}
	if in.ReadSet != nil {
		request.ReadSet = []document.Read{}
		for _, cells := range slices.Concat(in.ReadSet.Cells, in.ReadSet.Ranges) {
			request.ReadSet = append(request.ReadSet, cells.read())
		}
	}
	return r.once(in.MutationID, in, func() (any, error) {
		receipt, err := r.edit(request, slices.Concat([]byte("["), in.Command, []byte("]")))
		return workbookReceiptOf(receipt), err
	})
}

func workbookReceiptOf(r document.Receipt) schema {
	receipt := schema{
		"mutation_id": r.AttemptID, "rev": int64(r.Version), "generation": r.Epoch,
		"durability": r.Durability, "unchanged": r.Unchanged, "effects": r.Written,
	}
	if len(r.Result) > 0 {
		receipt["result"] = r.Result
	}
	return receipt
}

// listCommits stops at a page's worth. A revision that is larger than that by itself is reported as one to read again.
func listCommits(r *run, in struct {
	Since int64 `json:"since"`
	Limit int64 `json:"limit"`
}) (any, error) {
	feed, err := r.Documents.Commits(r, r.ref, in.Since, min(max(cmp.Or(in.Limit, document.UsualCommits), 1), document.MaxCommits))
	commits, room := []schema{}, pageBytes
	for _, commit := range feed.Commits {
		entry := schema{"rev": int64(commit.Version), "kind": "snapshot", "actor_label": commit.ActorLabel, "own": commit.Own}
		if commit.Commands != nil && len(commit.Commands) <= pageBytes {
			if room -= len(commit.Commands); room < 0 {
				break
			}
			entry["kind"], entry["ops"] = "cells", commit.Commands
		}
		commits = append(commits, entry)
	}
	return schema{"head_rev": int64(feed.Head), "generation": feed.Epoch, "min_since": feed.MinSince, "commits": commits}, err
}
