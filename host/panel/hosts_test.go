package panel_test

import (
	"testing"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestEachRunIsDeliveredByOneOfSeveralHosts(t *testing.T) {
	t.Parallel()
	s := populate(t, hosttest.StartShared(t, hosttest.Build(t, "packages/panels")))
	hosts := []*hosttest.Host{s.Host, s.Join(), s.Join()}
	r := s.routine("restart")
	create(s.olga, metric("load", "ops", "schema", "narrative.v1", "actions", []J{restart})).Want(201)
	for i := range 9 {
		run := click(s.olga.On(hosts[i%len(hosts)]), because).Want(202).Text("pending_id")
		if got := r.next(t); got.fields.ID != run || !got.signedWith(r.secret) {
			t.Fatalf("got %v %s", got.header, got.body)
		}
		s.await(run, "state", "delivered").Has("attempts", 1)
	}
	if len(r.deliveries) > 0 {
		t.Error("a run was delivered twice")
	}
}
