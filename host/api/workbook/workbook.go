// Package workbook is the dialect for Sheet: the general routes, tools and events in a spreadsheet's words.
// It never asks for a rebase, so an edit from before an insert, a sort or a renaming is refused.
package workbook

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/events"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/quota"
)

const applicationID = "sheet"

// Dialect is what a server plugs in.
var Dialect = &api.Dialect{Application: applicationID, Tools: tools(), Announce: announce, Refusal: refusal}

// The kinds of revision. After a snapshot, a client reads the workbook again.
const (
	kindCells    = "cells"
	kindSnapshot = "snapshot"
)

// committed is the event that says that a revision is durable.
type committed struct {
	PageID     string `json:"page_id"`
	Rev        int64  `json:"rev"`
	Generation int64  `json:"generation"`
	Kind       string `json:"kind"`
	Cells      int64  `json:"cells"`
}

func announce(pageID string, revision history.Revision) events.Event {
	event := committed{PageID: pageID, Rev: revision.Version, Generation: revision.Epoch, Kind: kindSnapshot}
	if revision.Kind == history.Edit {
		event.Kind = kindCells
	}
	for _, region := range effects(revision.Effects.Written, revision.Effects.Moves, revision.Effects.Outdates) {
		if box := region.Box; box != nil {
			event.Cells += (int64(box[2]) - int64(box[0]) + 1) * (int64(box[3]) - int64(box[1]) + 1)
		}
	}
	return events.Event{Name: "workbook.committed", Data: event}
}

// effects reports a sheet whose addresses an edit has outdated as written whole, since workbook clients never rebase.
func effects(written []abi.Region, moves []abi.Move, outdates []string) []abi.Region {
	var regions []abi.Region
	whole := map[string]bool{}
	for _, scope := range history.Outdated(moves, outdates) {
		if !whole[scope] {
			whole[scope] = true
			regions = append(regions, abi.Region{Scope: scope})
		}
	}
	for _, region := range written {
		if !whole[region.Scope] {
			regions = append(regions, region)
		}
	}
	// Names and settings, whose scopes have a colon, count as the whole workbook.
	isNoSheet := func(region abi.Region) bool { return region.Scope == "" || strings.Contains(region.Scope, ":") }
	if slices.ContainsFunc(regions, isNoSheet) {
		return []abi.Region{{}}
	}
	return regions
}

// refusal repeats the code as the error, and has the statuses and conflicts that workbook clients expect.
func refusal(general *problem.Problem) *problem.Problem {
	translated := general.With("error", general.Code)
	switch general.Code {
	case quota.Exceeded:
		translated.Status = http.StatusTooManyRequests
	case "too_many_empty_pages":
		translated.Message = strings.Replace(general.Message, "pages", "workbooks", 1)
	}
	if conflicts, _ := general.Details["conflicts"].([]document.Conflict); len(conflicts) > 0 {
		translated.Details["conflicts"] = cellConflicts(conflicts)
	}
	return translated
}

func cellConflicts(conflicts []document.Conflict) []CellConflict {
	cells, listed := []CellConflict{}, map[Cell]bool{}
	for _, conflict := range conflicts {
		var current []Cell
		_ = json.Unmarshal(conflict.Value, &current) // A value of another shape names no cells.
		for _, cell := range current {
			if !listed[cell] {
				listed[cell] = true
				cells = append(cells, CellConflict{cell, conflict.Version, conflict.ActorLabel})
			}
		}
	}
	return cells
}
