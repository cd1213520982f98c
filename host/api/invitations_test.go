package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

func checkLink(h *hosttest.Host, link string) *Reply {
	_, code, _ := strings.Cut(link, "code=")
	return h.Stranger().Do("POST /auth/check-link", J{"code": code})
}

func TestAnInvitationOutlivesChangesThatItsIssuerCouldMake(t *testing.T) {
	h := start(t)
	admin := h.Add("ada", "admin")
	byAdmin := admin.Do("POST /users", J{"email": "bob@example.com", "role": "viewer"}).Want(201).Text("link")
	h.Owner.Do("PATCH /users/bob@example.com", J{"role": "member"}).Want(200).Has("link", nil, "pending", true)
	checkLink(h, byAdmin).Want(200).Has("email", "bob@example.com")
	redeem(h, byAdmin, password).Want(200)
	checkLink(h, byAdmin).Want(401).Has("code", "dead_link")

	byOwner := invite(h, "cy@example.com")
	for _, role := range []string{"viewer", "admin", "owner"} {
		h.Owner.Do("PATCH /users/cy@example.com", J{"role": role}).Want(200).Has("link", nil)
	}
	redeem(h, byOwner, password).Want(200)
}

func TestALinkEndsWhenItsIssuerCouldNoLongerGiveIt(t *testing.T) {
	h := start(t)
	for i, test := range []struct {
		method   string
		change   any
		toMember int
	}{
		{"PATCH", J{"role": "admin"}, 200}, {"PATCH", J{"role": "member"}, 401},
		{"PATCH", J{"suspended": true}, 401}, {"DELETE", nil, 401},
	} {
		name := func(role string) string { return fmt.Sprint(role, i) }
		ada := h.Add(name("issuer"), "owner")
		toOwner := ada.Do("POST /users", J{"email": name("owner") + "@example.com", "role": "owner"}).Want(201).Text("link")
		toMember := ada.Do("POST /users", J{"email": name("member") + "@example.com"}).Want(201).Text("link")
		byAnother := invite(h, name("other")+"@example.com")
		h.Owner.Do(test.method+" /users/"+ada.ID, test.change)
		checkLink(h, toOwner).Want(401)
		checkLink(h, toMember).Want(test.toMember)
		checkLink(h, byAnother).Want(200)
	}
}

func TestTheListShowsWhoHasYetToJoin(t *testing.T) {
	h := start(t)
	link := invite(h, "bob@example.com")
	invite(h, "cy@example.com")
	expiry := h.Clock.Wall().Add(7 * 24 * time.Hour).String()
	h.Owner.Do("GET /users", nil).Has("0.pending", nil, "0.link_expires_at", nil, "1.pending", true, "1.link_expires_at", expiry)
	redeem(h, link, password).Want(200)
	h.Clock.Advance(7 * 24 * time.Hour)
	h.Owner.Do("GET /users", nil).Has("1.pending", nil, "2.pending", true, "2.link_expires_at", nil)
}

func TestANameIsChangedByItsBearerOrTheirAdmin(t *testing.T) {
	h := start(t)
	admin, bob := h.Add("ada", "admin"), h.Add("bob", "viewer")
	bob.Do("PATCH /users/"+bob.ID, J{"name": " Роберт "}).Want(200).Has("name", "Роберт")
	bob.Do("PATCH /users/"+bob.ID, J{"name": "Boss", "role": "owner"}).Want(403)
	bob.Do("PATCH /users/"+bob.ID, J{"name": "two\nlines"}).Want(400, "one line")
	bob.Do("GET /auth/me", nil).Has("name", "Роберт")
	bob.Do("PATCH /users/"+admin.ID, J{"name": "Nobody"}).Want(403)
	reports := h.WithToken(bob.Do("POST /tokens", J{"name": "reports"}).Text("token"))
	reports.Do("PATCH /users/"+bob.ID, J{"name": "Script"}).Want(403)

	admin.Do("PATCH /users/"+bob.Email, J{"name": "Robert"}).Want(200)
	admin.Do("PATCH /users/"+h.Owner.ID, J{"name": "Nobody"}).Want(403)
	h.Owner.Do("GET /audit?action=member.renamed", nil).Has("#", 2, "1.actor", "Robert").Lacks("Роберт")
}
