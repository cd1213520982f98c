package agent

import (
	"net/http"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/lease"
)

// advice tells a model what to do after a refusal.
func advice(p *problem.Problem) string {
	switch p.Code {
	case lease.Held:
		return "Do not wait or retry. Send your commands with craft_propose, and a person will review them."
	case lease.Stale:
		return "Call craft_acquire, read again if the version has moved, and send the change with the new generation."
	case "precondition_failed":
		if p.Details["reason"] == "mandate_moved" {
			return "Stop, and ask the person for a new task."
		}
		return "Read the document again, work the change out from what it holds now, and send it with a new request id."
	case "effect_out_of_mandate":
		return "Nothing was changed. Write only inside the targets that craft_read lists, or ask the person for a wider task."
	case "conflict":
		return "To repeat a request, send exactly the same arguments. For another change, use a new request id."
	case "not_found":
		return "Call craft_read with no arguments. If that fails too, the task has ended: stop."
	}
	switch {
	case p.Status == http.StatusUnauthorized || p.Status == http.StatusForbidden:
		return "This task has ended, or its person may no longer edit the document. Stop."
	case p.Status == http.StatusBadRequest || p.Status == http.StatusUnprocessableEntity:
		return "Nothing was changed. Correct the arguments by the tool's schema, and use a new request id for a change."
	case p.Status == http.StatusInternalServerError || p.Code == "engine_unavailable":
		return "The outcome is not known. Send exactly the same request again: it is never applied twice."
	case p.Status == http.StatusGone:
		return "Read the document again, and go on from its version."
	}
	return "Stop, and tell the person what the message says."
}
