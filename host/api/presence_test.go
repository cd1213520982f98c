package api_test

import (
	"strings"
	"testing"
	"time"
)

func (e *editor) appear(address string) *Reply {
	return e.Do("PUT /pages/doc/craft/presence", J{"address": address, "version": "1"})
}

func TestPresenceIsShownToTheOthers(t *testing.T) {
	h, ada := startWithDocument(t)
	here, bob := admit(ada), addEditor(h, ada, "bob")
	there := admit(bob)
	stream := here.Listen(events)
	here.appear("a").Want(200, `"peers":[]`)
	adas := there.appear("b").Has("peers.0.actorId", ada.ID, "peers.0.name", "ada", "peers.1", nil)
	adas.Has("peers.0.address", "a").Lacks(here.binding["sessionId"].(string))
	bobs := stream.Await("presence", `"address":"b"`).Has("peers.0.name", "bob", "peers.0.version", "1", "peers.1", nil)
	if adas.Text("peers.0.color") == bobs.Text("peers.0.color") {
		t.Error("two people have one colour")
	}
	admit(bob).appear("c")
	color := bobs.Text("peers.0.color")
	stream.Await("presence", `"address":"c"`).Has("peers.0.color", color, "peers.1.color", color)

	h.Stop()
	h.Run()
	here.appear("a").Want(200, `"peers":[]`)
}

func TestPresenceEnds(t *testing.T) {
	h, ada := startWithDocument(t)
	here, bob := admit(ada), addEditor(h, ada, "bob")
	stream := here.Listen(events)
	for _, end := range []func(closeTab func()){
		func(closeTab func()) { closeTab() },
		func(func()) { revoke(ada, bob) },
	} {
		there := admit(bob)
		theirs := there.Listen(events)
		there.appear("b").Want(200)
		stream.Await("presence", "bob")
		end(theirs.Close)
		stream.Await("presence", `"peers":[]`)
	}

	admit(ada).appear("without a stream")
	here.appear("a").Want(200, "without a stream")
	h.Clock.Advance(15 * time.Second)
	here.appear("a").Want(200, `"peers":[]`)
}

func TestAReaderOfTheSharedVersionSeesNoPresence(t *testing.T) {
	h, ada := startWithDocument(t)
	bob := h.Add("bob", "member")
	grant(ada, bob, "read")
	admit(ada).appear("private").Want(200)
	stream := admit(bob).Listen(events)
	holding(ada)
	for held := false; !held; {
		name, data := stream.Next()
		if name != "lease" {
			t.Fatalf("a reader was sent %q", name)
		}
		held = data.Get("holder") != nil
	}
}

func TestPresenceIsBounded(t *testing.T) {
	h, ada := startWithDocument(t)
	here := admit(ada)
	here.appear(strings.Repeat("a", 2049)).Want(400, "2048 bytes")
	here.Do("PUT /pages/doc/craft/presence", J{"address": "a"}).Want(400, "both address and version")
	here.Do("PUT /pages/doc/craft/presence", J{"address": "a", "version": "2"}).Want(400, "no version 2")
	for range 20 {
		here.appear("a").Want(200)
	}
	here.appear("a").Want(429).Has("code", "rate_limited")
	h.Clock.Advance(time.Second)

	bob := addEditor(h, ada, "bob")
	for range 8 {
		admit(bob).appear("listed").Want(200)
	}
	admit(bob).appear("one too many").Want(200, "ada")
	here.appear("a").Has("peers.7.address", "listed", "peers.8", nil)
}

func TestPresenceCrossesHosts(t *testing.T) {
	first, second, ada := startTwoHosts(t)
	stream := admit(ada).Listen(events)
	there := admit(addEditor(first, ada, "bob").On(second))
	theirs := there.Listen(events)
	// JSON spells this character with six.
	longest := strings.Repeat("<", 2048)
	there.appear(longest).Want(200)
	stream.Await("presence", "bob").Has("peers.0.address", longest)
	theirs.Close()
	stream.Await("presence", `"peers":[]`)
}
