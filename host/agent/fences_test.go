package agent_test

import (
	"fmt"
	"testing"
	"time"
)

func TestAPersonsLeaseIsNeverTaken(t *testing.T) {
	s := notesSite(t)
	admitted(s.bob).Do("POST /pages/doc/craft/lease/acquire", J{}).Want(200)
	a := s.task(s.ada)
	a.Call("craft_acquire", nil).Want(409, "craft_propose").Has("holder_kind", "human")
	a.Call("craft_apply", with(change("one", "1", set("a", "mine")), "generation", "1")).Want(409)
	a.Call("craft_propose", change("one", "1", set("a", "offered"))).Want(200).Has("state", "open")
	s.export("a.txt").Holds("a=first\n")
}

func TestALapsedLeaseWritesNothing(t *testing.T) {
	s := notesSite(t)
	a := s.task(s.ada)
	apply := acquired(a)
	s.Clock.Advance(10 * time.Second)
	a.Call("craft_renew", J{"generation": 1}).Want(200)
	s.Clock.Advance(10 * time.Second)
	apply(change("one", "1", set("a", "in time"))).Want(200)
	s.Clock.Advance(16 * time.Second)
	apply(change("two", "2", set("a", "late"))).Want(409, "craft_acquire")
	acquired(a)(change("two", "2", set("a", "again"))).Want(200)
	a.Call("craft_release", J{"generation": 2}).Want(200).Has("holder", nil)
}

func TestARepeatedRequestIsNotRunAgain(t *testing.T) {
	s := notesSite(t)
	apply, stamp := acquired(s.task(s.ada)), change("one", "1", J{"kind": "stamp", "key": "a"})
	first := apply(stamp).Want(200)
	stamped := s.export("a.txt").Content()
	s.Clock.Advance(time.Minute)
	apply(stamp).Want(200).Has("version", "2", "attemptId", first.Get("attemptId"))
	s.export("a.txt").Holds(stamped)
	apply(change("one", "1", set("a", "other"))).Want(409).Has("error", "conflict")
}

func TestATaskHasALimitOfAttempts(t *testing.T) {
	s := notesSite(t)
	apply := acquired(s.task(s.ada))
	for i := range 63 {
		apply(change(fmt.Sprint(i), "1", set("", "no key"))).Want(422)
	}
	apply(change("last", "1", set("a", "last"))).Want(200)
	apply(change("more", "2", set("a", "more"))).Want(429).Has("error", "too_many_attempts")
	apply(change("last", "1", set("a", "last"))).Want(200).Has("version", "2")
	apply(change("0", "1", set("", "no key"))).Want(422)
}

func TestAMandateBindsWritesAndNotTheirResults(t *testing.T) {
	s := sheetSite(t)
	s.ada.Do("POST /pages/doc/craft/tasks", J{"agent": "scribe", "targets": []string{"Nowhere!A1"}}).Want(422, "Nowhere")
	a := s.task(s.ada, "Sheet1!B1", "Sheet1!B2")
	apply := acquired(a)
	for i, outside := range []J{setCell("A1", "x"), {"kind": "rows.insert", "sheet": "Sheet1", "row": 1, "count": 1}} {
		apply(change(fmt.Sprint("apply", i), "1", setCell("B1", "99"), outside)).Want(403).Has("error", "effect_out_of_mandate")
		a.Call("craft_propose", change(fmt.Sprint("propose", i), "1", outside)).Want(403).Has("error", "effect_out_of_mandate")
	}
	apply(change("inside", "1", setCell("B1", "11"), setCell("B2", "22"))).Want(200)
	s.export("a.csv").Holds("rent,11\nfood,22\ntotal,33\n")
}

func TestAMandateFollowsItsCells(t *testing.T) {
	s := sheetSite(t)
	a := s.task(s.ada, "Sheet1!B1")
	edit(s.bob, J{"kind": "rows.insert", "sheet": "Sheet1", "row": 1, "count": 1}).Want(200)
	apply := acquired(a)
	apply(change("above", "2", setCell("B1", "11"))).Want(403).Has("error", "effect_out_of_mandate")
	apply(change("moved", "2", setCell("B2", "11"))).Want(200)
}

func TestAMandateDoesNotOutliveItsCells(t *testing.T) {
	s := sheetSite(t)
	a := s.task(s.ada, "Sheet1!B1")
	edit(s.bob, J{"kind": "rows.delete", "sheet": "Sheet1", "row": 1}).Want(200)
	acquired(a)(change("gone", "2", setCell("B1", "11"))).Want(409, "new task").Has("reason", "mandate_moved")
}

func TestAMandateOverASheetIsLostWhenItsRenamingIsTakenBack(t *testing.T) {
	s := sheetSite(t)
	edit(s.bob, J{"kind": "sheet.add", "name": "Pay"}).Want(200)
	a := s.task(s.ada, "Sheet1")
	edit(s.bob, J{"kind": "sheet.delete", "sheet": "Pay"}).Want(200)
	edit(s.bob, J{"kind": "sheet.rename", "sheet": "Sheet1", "name": "Pay"}).Want(200)
	s.ada.Do("POST /pages/doc/craft/restore", J{"version": "2"}).Want(200)
	raise := J{"kind": "cell.set", "sheet": "Pay", "cell": "A1", "input": "1"}
	acquired(a)(change("raise", "5", raise)).Want(409).Has("reason", "mandate_moved")
}

func TestAReadSetGuardsWhatAChangeWasWorkedOutFrom(t *testing.T) {
	s := sheetSite(t)
	a := s.task(s.ada, "Sheet1!C1:C9")
	s.bob.Do("POST /pages/doc/craft/editor-sessions", J{}).Want(201)
	a.Call("workbook_read", nil).Want(200, "rent").Has("rev", 1)
	derive := func(id, cell string, readSet any) J {
		return J{"request": J{"mutation_id": id, "base_rev": 1, "command": setCell(cell, "derived"), "read_set": readSet}}
	}
	total := J{"cells": []J{{"sheet": "Sheet1", "cell": "B3", "rev": 1}}}
	edit(s.bob, setCell("A9", "elsewhere")).Want(200)
	a.Call("workbook_apply", derive("blind", "C1", nil)).Want(409).Has("error", "precondition_failed")
	a.Call("workbook_apply", derive("one", "C1", total)).Want(200).Has("rev", 3)
	edit(s.bob, setCell("B1", "15")).Want(200)
	a.Call("workbook_apply", derive("two", "C2", total)).Want(409, "B3 changed at version 4").Has("error", "precondition_failed")
	a.Call("workbook_apply", derive("three", "C2", J{"ranges": []J{{"sheet": "Sheet1", "start": "A1", "end": "B2", "rev": 1}}})).Want(409)
	a.Call("workbook_status", J{"mutation_id": "one"}).Want(200).Has("receipt.rev", 3, "head_rev", 4)
	a.Call("workbook_status", J{"mutation_id": "two"}).Want(404)
	a.Call("workbook_commits", J{"since": 1}).Want(200).Has("commits.#", 3, "commits.1.own", true, "commits.2.ops.0.input", "15")
}
