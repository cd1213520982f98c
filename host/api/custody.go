package api

import (
	"net/http"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// The inputs and outputs of the routes about custody.
type (
	// OnLease names the generation that an admission holds.
	OnLease struct {
		OnPage
		Generation lease.Number `json:"generation" jsonschema:"the generation of the lease that you hold"`
	}
	// Handover passes the lease on.
	Handover struct {
		OnLease
		RequestID string `json:"request_id" jsonschema:"the handoff request to grant"`
	}
	// Reauthorized says whether an admission's expiry moved.
	Reauthorized struct {
		Renewed bool `json:"renewed"`
	}
)

// The routes about admissions and the exclusive lease.
var (
	Availability = define("availability", "GET /pages/{page}/craft/availability", "Show what you can do with a page's document", plain,
		reading(func(tx *store.Tx, c *call, in OnPage) (lease.Availability, error) {
			return c.ref(in).Availability(tx)
		}))

	Reach = define("reach", "GET /pages/{page}/craft/reach", "Show whether you may read a document's latest version, or its shared one", plain,
		reading(func(tx *store.Tx, c *call, in OnPage) (lease.Reach, error) { return c.ref(in).Reach(tx) }))

	Admit = define("admit", "POST /pages/{page}/craft/sessions", "Open an admission to a document", creates,
		writing(func(tx *store.Tx, c *call, in OnPage) (lease.Admission, error) { return c.ref(in).Admit(tx) }))

	Reauthorize = define("reauthorize", "POST /pages/{page}/craft/sessions/reauthorize", "Extend an admission", admitted,
		writing(func(tx *store.Tx, c *call, in OnPage) (Reauthorized, error) {
			renewed, err := c.ref(in).Reauthorize(tx)
			return Reauthorized{renewed}, err
		}))

	LeaseStatus = define("leaseStatus", "GET /pages/{page}/craft/lease", "Show who holds the lease", admitted,
		reading(func(tx *store.Tx, c *call, in OnPage) (lease.Status, error) {
			handle, err := c.ref(in).Enter(tx, application.Closed, access.Observe)
			if err != nil {
				return lease.Status{}, err
			}
			return handle.Status(tx), nil
		}))

	TakeLease    = define("takeLease", "POST /pages/{page}/craft/lease", "Take the lease if it is free; the same as acquire", admitted, acquire)
	AcquireLease = define("acquireLease", "POST /pages/{page}/craft/lease/acquire", "Take the lease if it is free", admitted, acquire)

	RenewLease = define("renewLease", "POST /pages/{page}/craft/lease/renew", "Keep the lease for 15 seconds more", admitted,
		func(c *call, in OnLease) (lease.Status, error) {
			return c.Leases.Renew(c, c.ref(in.OnPage), in.Generation)
		})

	ReleaseLease = define("releaseLease", "POST /pages/{page}/craft/lease/release", "Give the lease up", admitted,
		func(c *call, in OnLease) (lease.Status, error) {
			return c.Leases.Release(c, c.ref(in.OnPage), in.Generation)
		})

	RequestHandoff = define("requestHandoff", "POST /pages/{page}/craft/lease/request-handoff", "Ask the holder for the lease",
		route.Spec{Admitted: true, Status: http.StatusCreated},
		writing(func(tx *store.Tx, c *call, in OnPage) (lease.HandoffTicket, error) {
			return c.ref(in).RequestHandoff(tx)
		}))

	Handoff = define("handoff", "POST /pages/{page}/craft/lease/handoff", "Pass the lease to someone who asked for it", admitted,
		func(c *call, in Handover) (lease.Status, error) {
			return c.Leases.Handoff(c, c.ref(in.OnPage), in.Generation, in.RequestID)
		})

	DocumentEvents = define("documentEvents", "GET /pages/{page}/craft/events", "Follow the lease and new versions, renewing the lease while you hold it", admitted,
		func(c *call, in OnPage) (route.Events, error) {
			return route.Events{}, c.Streams.Document(c, c.ref(in), c.send)
		})
)

func acquire(c *call, in OnPage) (lease.Status, error) { return c.Leases.Acquire(c, c.ref(in)) }
