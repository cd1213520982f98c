package panel_test

import (
	"testing"
	"time"
)

const (
	opsFigure     = 1111
	financeFigure = 2222
)

// startBoard gives Olga a page with a filled panel for each crew.
func startBoard(t *testing.T) *site {
	s := start(t)
	create(s.olga, metric("load", "ops", "tab", "Now"), metric("cash", "finance", "span", 4, "title", "Cash in hand", "tab", "Money")).Want(201)
	push(s.olga, "load", J{"value": opsFigure, "unit": "opsunit"}).Want(200)
	push(s.olga, "cash", J{"value": financeFigure, "unit": "cashunit"}).Want(200)
	return s
}

// cashWords are what a sealed cash panel must not give away.
var cashWords = []string{"cashunit", "Cash in hand", "cash.sh"}

func TestAnotherCrewsPanelIsSealed(t *testing.T) {
	s := startBoard(t)
	placeholder := J{"panel_id": "cash", "span": 4, "sealed": true, "owner_crew_name": "The finance crew"}
	tabs := []J{{"name": "Now", "panels": []string{"load"}}, {"name": "Money", "panels": []string{"cash"}}}
	read(s.olga).Want(200, "opsunit").Lacks(cashWords...).Has("panels.1", placeholder, "tabs", tabs, "panel_count", 2, "panel_states.fresh", 1)
	read(s.fred).Want(200, cashWords...).Lacks("opsunit").Has("panels.0.sealed", true, "tabs", tabs, "authored", nil)
	read(s.Owner).Want(200, "opsunit", "cashunit")
	read(s.nina).Want(404, string(s.nina.Do("GET /pages/missing", nil).Body))
	s.nina.Do("GET /pages", nil).Has("#", 0)

	for _, route := range []string{"data", "actions"} {
		s.olga.Do("GET /pages/board/panels/cash/"+route, nil).Want(404, "has no panel")
	}
	s.Clock.Advance(time.Second)
	s.olga.Do("PUT /pages/board/panels/cash/data?state=failed", J{"value": 0}).Want(200)
	before := read(s.olga).Text("panels.0.provenance.produced_at")
	s.olga.Do("GET /pages", nil).Has("0.state", "fresh", "0.panel_states.failed", 0, "0.last_produced_at", before)
	s.olga.Do("GET /pages?status=failed", nil).Has("#", 0)
	s.fred.Do("GET /pages?status=failed", nil).Has("#", 1)
}

func TestNoGrantOpensAPanel(t *testing.T) {
	s := startBoard(t)
	for _, level := range []string{"read", "comment", "produce", "write"} {
		grant(s.olga, s.nina, level)
		read(s.nina).Want(200).Lacks("opsunit", "cashunit").Has("panels.0.sealed", true, "panels.1.sealed", true, "state", nil)
	}
}

func TestARevocationHoldsOnTheVeryNextRead(t *testing.T) {
	s := startBoard(t)
	grant(s.olga, s.fred, "read")
	read(s.fred).Want(200, "cashunit")
	s.Owner.Do("DELETE /crews/finance/members/"+s.fred.Email, nil).Want(204)
	read(s.fred).Want(200).Lacks(cashWords...)
	s.olga.Do("DELETE /pages/board/grants?subject_type=user&subject="+s.fred.Email, nil).Want(200)
	read(s.fred).Want(404)

	s.Owner.Do("PATCH /users/"+s.nina.Email, J{"role": "admin"}).Want(200)
	read(s.nina).Want(200, "cashunit")
	s.Owner.Do("PATCH /users/"+s.nina.Email, J{"role": "member"}).Want(200)
	read(s.nina).Want(404)
	read(s.olga).Want(200)
	s.Owner.Do("PATCH /users/"+s.olga.Email, J{"suspended": true}).Want(200)
	read(s.olga).Want(403).Lacks("opsunit")
}

func TestOnlyAProducerWritesData(t *testing.T) {
	s := startBoard(t)
	push(s.fred, "cash", 1).Want(403, "not the producer")
	grant(s.olga, s.nina, "write")
	push(s.nina, "load", 1).Want(403, "not the producer")
	grant(s.olga, s.nina, "produce", "load")
	push(s.nina, "load", 5).Want(200)
	push(s.nina, "cash", 1).Want(403, "not the producer")
	read(s.Owner).Has("panels.0.data.value", 5, "panels.1.data.value", financeFigure)

	// A registered producer is the only one, even for the page's owner.
	s.Owner.Do("POST /agents", J{"slug": "clerk"}).Want(201)
	update(s.olga, metric("load", "ops", "producer", "agent/clerk")).Want(200)
	push(s.olga, "load", 1).Want(403)
	push(s.Owner, "load", 1).Want(403)
	push(s.nina, "load", 6).Want(200)
}

func TestAnUnauthorisedPushIsJournalledAndReported(t *testing.T) {
	s := startBoard(t)
	push(s.fred, "cash", 1).Want(403)
	push(s.fred, "cash", 1).Want(403)
	s.Clock.Advance(time.Second)
	push(s.nina, "load", 1).Want(404, string(s.nina.Do("PUT /pages/missing/panels/load/data", J{}).Body))
	s.journal("page.produce_denied").Has("#", 3, "0.actor_id", s.nina.ID, "0.detail.panel", "load", "1.actor_id", s.fred.ID)
	notices := inbox(s.olga).Has("#", 2, "0.kind", "pages.produce_denied", "0.actor", "nina", "1.actor", "fred", "1.panel", "cash", "1.count", 2)
	inbox(s.fred).Has("#", 0)

	s.fred.Do("POST /inbox/read", J{"ids": []string{notices.Text("0.id")}}).Has("marked", 0)
	s.olga.Do("POST /inbox/read", J{"ids": []string{notices.Text("0.id")}}).Has("marked", 1)
	inbox(s.olga).Has("#", 1)
	s.olga.Do("GET /inbox?all=true", nil).Has("#", 2)

	for range 40 {
		push(s.nina, "load", 1).Want(404)
	}
	s.journal("page.produce_denied").Has("#", 32)
}

func TestAnEditorPlacesAPanelAndNeverGetsItsData(t *testing.T) {
	s := startBoard(t)
	grant(s.olga, s.nina, "write")
	load, cash, tax := metric("load", "ops"), metric("cash", "finance"), metric("tax", "finance")
	update(s.nina, tax, with(cash, "span", 6), load).Want(200).Has("panels.0.panel_id", "tax", "panels.1.span", 6).Lacks("cashunit", "opsunit")
	push(s.olga, "tax", J{"value": 1, "unit": "taxunit"}).Want(200)
	read(s.fred).Want(200, "taxunit", "cashunit")
	for _, route := range []string{"", "/export", "/definition", "/versions", "/runs"} {
		s.nina.Do("GET /pages/board"+route, nil).Want(200).Lacks("taxunit", "cashunit", "opsunit")
	}
	s.nina.Do("PUT /pages/board/grants", J{"subject_type": "crew", "subject": "ops", "level": "read"}).Want(403)
	s.nina.Do("POST /pages/board/webhooks", J{"panel": "tax"}).Want(403)
}

func TestEditingIsNoWayToAnotherCrewsData(t *testing.T) {
	s := startBoard(t)
	load, cash := metric("load", "ops"), metric("cash", "finance")
	for _, change := range []J{
		with(cash, "owner", "crew/ops"), with(cash, "public", true), with(cash, "wake", []J{{"when": "value > 2000", "agent": "crew/ops"}}),
	} {
		update(s.olga, load, change).Want(403, "a crew that you are not in")
	}
	update(s.olga, load).Want(200)
	update(s.olga, load, metric("cash", "ops")).Want(403, "a crew that you are not in")
	update(s.olga, load, cash).Want(200)
	push(s.olga, "cash", J{"value": 1, "unit": "cashunit"}).Want(200)

	// Someone who sees it may move it, and its old data stays behind.
	update(s.Owner, load, metric("cash", "ops")).Want(200)
	read(s.olga).Lacks("cashunit").Has("panels.1.state", "never_produced")
	s.olga.Do("GET /pages/board/panels/cash/data", nil).Has("#", 0)
}

func TestAGrantEndsWithItsIssuersRight(t *testing.T) {
	s := start(t)
	s.olga.Do("POST /pages", J{"slug": "board", "owner": "crew/finance", "panels": []J{metric("load", "ops")}}).Want(403)
	s.olga.Do("POST /pages", J{"slug": "board", "owner": "crew/ops", "panels": []J{metric("load", "ops")}}).Want(201).Has("owner", "crew/ops")
	grant(s.olga, s.nina, "produce")
	hook := s.olga.Do("POST /pages/board/webhooks", J{"panel": "load"}).Want(201).Text("token")
	push(s.nina, "load", 1).Want(200)
	for _, method := range []string{"DELETE", "PUT"} {
		s.Owner.Do(method+" /crews/ops/members/"+s.olga.Email, nil).Want(204)
		push(s.nina, "load", 2).Want(404)
		s.Stranger().Do("POST /page-webhooks/"+hook, J{"value": 2}).Want(404)
	}
	s.olga.Do("GET /pages/board/grants", nil).Has("grants.0.live", false)
	s.olga.Do("GET /pages/board/webhooks", nil).Has("webhooks.0.live", false)
}

func TestACrewsPageIsRunByItsMembersAndPublishedByAdmins(t *testing.T) {
	s := start(t)
	s.Owner.Do("POST /pages", J{"slug": "board", "owner": "crew/ops", "panels": []J{metric("load", "ops", "public", true)}}).Want(201)
	push(s.olga, "load", 1).Want(200)
	s.olga.Do("PATCH /pages/board", J{"name": "Ours"}).Want(200).Has("panels.0.data.value", 1)
	s.olga.Do("POST /pages/board/public", nil).Want(403)
	s.olga.Do("POST /transfers", J{"page": "board", "to": s.olga.Email}).Want(403)
	s.Owner.Do("POST /pages/board/public", nil).Want(201)
	s.Owner.Do("DELETE /crews/ops", nil).Want(409, "still owns pages")

	grant(s.olga, s.nina, "read")
	s.Owner.Do("POST /transfers", J{"page": "board", "to": s.fred.Email}).Want(200).Has("0.owner", "user/"+s.fred.ID)
	read(s.nina).Want(404)
	s.olga.Do("PATCH /pages/board", J{"name": "Mine"}).Want(403)
}

func TestALeaversPageGoesToTheCrewWithMostPanels(t *testing.T) {
	s := start(t)
	create(s.olga, metric("a", "ops"), metric("b", "finance"), metric("c", "finance")).Want(201)
	s.olga.Do("POST /pages", J{"slug": "diary"}).Want(201)
	s.Owner.Do("DELETE /users/"+s.olga.Email, nil).Want(409).Has("pages", []string{"diary"})
	read(s.Owner).Has("owner", "user/"+s.olga.ID)

	s.olga.Do("DELETE /pages/diary", nil).Want(204)
	s.Owner.Do("POST /users/"+s.olga.Email+"/erase", nil).Want(204)
	read(s.fred).Has("owner", "crew/finance", "authored", true)
	inbox(s.Owner).Has("0.kind", "pages.transferred", "0.page", "board")
	s.journal("page.transferred").Has("#", 1)
}

func TestAPersonalPageKeepsItsPrivacyUntilItsOwnerGivesItPanels(t *testing.T) {
	s := start(t)
	s.olga.Do("POST /pages", J{"slug": "board", "name": "Mine"}).Want(201).Has("panels", []J{}, "panel_count", 0)
	grant(s.olga, s.nina, "write")
	update(s.Owner, metric("load", "ops")).Want(403)
	update(s.nina, metric("load", "ops")).Want(403)
	s.olga.Do("PATCH /pages/board", J{"name": "Still mine"}).Want(200).Has("name", "Still mine", "version", nil)
	s.olga.Do("GET /pages/board/versions", nil).Want(404, "no_panels")
	update(s.olga, metric("load", "ops")).Want(200).Has("version", 1)
	s.olga.Do("POST /pages/board/craft/initialize", J{"application_id": "panels"}).Want(409, "holds panels")

	s.olga.Do("POST /workbooks", J{"slug": "book", "name": "Book"}).Want(201)
	s.olga.Do("PATCH /pages/book", J{"panels": []J{metric("load", "ops")}}).Want(409, "for a document")
}

func TestAStreamNamesPanelsAndCarriesNoContent(t *testing.T) {
	s := startBoard(t)
	s.Config.Heartbeat = time.Hour
	s.Run()
	stream := s.fred.Listen("/pages/board/events")
	id := stream.Await("page.updated").Text("page_id")
	push(s.olga, "load", 1).Want(200)
	push(s.olga, "cash", 2).Want(200)
	if name, event := stream.Next(); name != "page.panel.updated" || string(event.Body) != `{"page_id":"`+id+`","panel_id":"cash"}` {
		t.Fatalf("got %s %s", name, event.Body)
	}
	s.olga.Do("PATCH /pages/board", J{"name": "Renamed"}).Want(200)
	stream.Await("page.updated")
	s.Owner.Do("DELETE /crews/finance/members/"+s.fred.Email, nil).Want(204)
	stream.Await("page.updated")
	push(s.olga, "cash", 3).Want(200)
	if name, _ := stream.Next(); name != "" {
		t.Fatalf("got %s after the revocation", name)
	}
}
