// Package problem is how the host refuses a request: a status, a stable code
// and a message that names the cause. Any other error is an internal fault
// whose text never reaches a client.
package problem

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
)

// Problem is a refusal that is safe to show to the caller.
type Problem struct {
	Status  int
	Code    string
	Message string
	// Details are further members of the JSON answer.
	Details map[string]any
}

// New returns a Problem.
func New(status int, code, format string, args ...any) *Problem {
	return &Problem{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// BadRequest refuses a malformed request.
func BadRequest(format string, args ...any) *Problem {
	return New(http.StatusBadRequest, "invalid_request", format, args...)
}

// Forbidden refuses a caller who lacks a right.
func Forbidden(format string, args ...any) *Problem {
	return New(http.StatusForbidden, "forbidden", format, args...)
}

// NotFound reports something missing, or hidden from the caller.
func NotFound(format string, args ...any) *Problem {
	return New(http.StatusNotFound, "not_found", format, args...)
}

// Conflict refuses a request that the current state does not allow.
func Conflict(code, format string, args ...any) *Problem {
	return New(http.StatusConflict, code, format, args...)
}

// TooLarge refuses input past a size limit.
func TooLarge(format string, args ...any) *Problem {
	return New(http.StatusRequestEntityTooLarge, "too_large", format, args...)
}

// Unavailable refuses a request that the host cannot serve now.
func Unavailable(reason, format string, args ...any) *Problem {
	return New(http.StatusServiceUnavailable, reason, format, args...).With("reason", reason)
}

// RetryAfter is the detail that also becomes a Retry-After header, in seconds.
const RetryAfter = "retry_after"

// With returns a copy with one more detail.
func (p *Problem) With(name string, value any) *Problem {
	extended := *p
	extended.Details = map[string]any{name: value}
	maps.Copy(extended.Details, p.Details)
	return &extended
}

func (p *Problem) Error() string { return p.Message }

// Of returns the Problem in err's chain, or nil.
func Of(err error) *Problem {
	p, _ := errors.AsType[*Problem](err)
	return p
}

// Is reports whether err is a Problem with this code.
func Is(err error, code string) bool {
	p := Of(err)
	return p != nil && p.Code == code
}
