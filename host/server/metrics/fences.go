package metrics

import (
	"net/http"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/quota"
)

// fences are those of the write path, in its order.
var fences = []string{"mode", "authority", "attempt", "lease", "engine", "base", "quota"}

var fenceByCode = map[string]string{
	"app_disabled": "mode", "app_draining": "mode", "clock_unsupported": "mode", "package_revoked": "mode", "package_damaged": "mode",
	"conflict": "attempt", "attempt_retired": "attempt",
	lease.Held: "lease", lease.Stale: "lease", "editor_session_expired": "lease",
	"engine_unavailable": "engine", "engine_forbidden": "engine", "engine_conflict": "engine", "too_large": "engine",
	"governed": "authority", "stale": "base", "review_again": "base",
	"precondition_failed": "base", "binding_mismatch": "base",
	quota.Exceeded: "quota",
}

var fenceByStatus = map[int]string{
	http.StatusUnauthorized: "authority", http.StatusForbidden: "authority", http.StatusNotFound: "authority",
	http.StatusUnprocessableEntity: "engine",
}

// fenceOf returns "" for success, a malformed request or a failure of the host.
func fenceOf(err error) string {
	refusal := problem.Of(err)
	if refusal == nil {
		return ""
	}
	if fence, found := fenceByCode[refusal.Code]; found {
		return fence
	}
	return fenceByStatus[refusal.Status]
}
