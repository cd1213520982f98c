package api

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// call is one request, and is its own context.
type call struct {
	*Services
	context.Context
	writer    *exchange
	request   *http.Request
	spec      *route.Spec
	dialect   *Dialect
	path      map[string]string
	caller    access.Caller
	admission string
	// csrfToken is set when the credential is a cookie.
	csrfToken string
	status    int
	// streaming is set once the handler has begun the answer itself.
	streaming bool
	// userID is set once the credential has been screened.
	userID string
	job    sandbox.Job
}

// Value implements context.Context.
func (c *call) Value(key any) any {
	switch key.(type) {
	case sandbox.JobKey:
		return &c.job
	case limit.AnswerKey:
		if c.spec.Whole {
			return &c.writer.answer
		}
	}
	return c.Context.Value(key)
}

// OnPage is the input of a route about one page.
type OnPage struct {
	Page string `json:"-" path:"page" jsonschema:"the page's slug, or @ and its id"`
}

func (c *call) ref(on OnPage) lease.Ref {
	return lease.Ref{Caller: c.caller, Page: on.Page, Admission: c.admission}
}

// requireAdmission has a missing header refused where a wrong one is: once the page is known to be within reach.
func (c *call) requireAdmission() {
	c.admission = cmp.Or(c.request.Header.Get(route.AdmissionHeader), "missing")
}

// authenticated turns a stranger away before the body is read. Each service checks the credential again in its own
// transaction, so a small request on a frequent route is screened only if it fails, to give a stranger the same answer.
func (c *call) authenticated(handle func(*call) (any, error)) (out any, err error) {
	if c.spec.Public {
		return c.metered(handle)
	}
	c.readCredential()
	if !c.spec.Frequent || c.isLarge() {
		account, err := c.Door.Screen(c, c.caller)
		if err == nil && c.spec.Streams() {
			err = c.writer.becomeStream(c.Limits.Streams, account.UserID)
		}
		if err != nil {
			return nil, err
		}
		c.userID = account.UserID
	} else {
		defer func() {
			// A change that got as far as its commit may be stored, and no later failure must say otherwise.
			if err != nil && !errors.Is(err, store.ErrOutcomeUnknown) {
				_, unknown := c.Door.Screen(c, c.caller)
				err = cmp.Or(unknown, err)
			}
		}()
	}
	if c.csrfToken != "" && c.request.Method != http.MethodGet &&
		subtle.ConstantTimeCompare([]byte(c.request.Header.Get(route.CSRFHeader)), []byte(c.csrfToken)) != 1 {
		return nil, problem.New(http.StatusForbidden, "csrf",
			"a request that a cookie signs in needs the sign-in's csrf_token as %s", route.CSRFHeader)
	}
	return c.metered(handle)
}

func (c *call) isLarge() bool {
	return c.request.ContentLength < 0 || c.request.ContentLength > limit.Step
}

// metered charges a large body to the host's limit: all at once if a known caller has
// announced it, and otherwise as it arrives.
func (c *call) metered(handle func(*call) (any, error)) (any, error) {
	if !c.isLarge() {
		return handle(c)
	}
	if length := c.request.ContentLength; !c.spec.Public && length <= c.spec.Limit {
		if err := c.writer.bytes.Grow(length); err != nil {
			return nil, err
		}
	}
	body := &limit.Body{ReadCloser: c.request.Body, Writer: &c.writer.Writer, Claim: &c.writer.bytes}
	c.request = c.request.WithContext(c.Context)
	c.request.Body = body
	out, err := handle(c)
	return out, cmp.Or(body.Refusal, err)
}

// reserveAnswer waits for room to build a whole document's answer, within the share of the caller's person.
func (c *call) reserveAnswer() error {
	if !c.spec.Whole {
		return nil
	}
	c.job.Begin(c.userID)
	c.writer.answer = c.Limits.Answers.For(c.userID)
	return limit.ReserveAnswer(c, limit.WholeAnswer)
}

func (c *call) readCredential() {
	secret, inCookie := secretOf(c.request)
	if inCookie {
		c.csrfToken = csrfTokenOf(secret)
	}
	c.caller = access.NewCaller(secret, c.request.URL.Query().Get(route.WorkspaceParameter))
}

// secretOf takes a bearer token before a cookie.
func secretOf(r *http.Request) (secret string, inCookie bool) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token), false
	}
	if cookie, err := r.Cookie(route.Cookie); err == nil {
		return cookie.Value, true
	}
	return "", false
}

// csrfTokenOf derives a value that only the holder of the cookie, or a page that the host has told, can know.
func csrfTokenOf(secret string) string { return access.HashSecret("csrf " + secret) }

// address is the sender, for rate limits.
func (c *call) address() string { return c.writer.sender.Key() }

// origin starts a link in this caller's own answer.
func (c *call) origin() string { return c.Front.Origin(c.request, c.writer.sender) }

// reading makes a handler of work that only reads.
func reading[In, Out any](work func(*store.Tx, *call, In) (Out, error)) func(*call, In) (Out, error) {
	return func(c *call, in In) (Out, error) {
		return store.Reading(c, c.Store, func(tx *store.Tx) (Out, error) { return work(tx, c, in) })
	}
}

// writing makes a handler of work that is one transaction.
func writing[In, Out any](work func(*store.Tx, *call, In) (Out, error)) func(*call, In) (Out, error) {
	return func(c *call, in In) (Out, error) {
		return store.Writing(c, c.Store, func(tx *store.Tx) (Out, error) { return work(tx, c, in) })
	}
}

// doing is writing for work that has no answer.
func doing[In any](work func(*store.Tx, *call, In) error) func(*call, In) (route.None, error) {
	return writing(func(tx *store.Tx, c *call, in In) (route.None, error) { return route.None{}, work(tx, c, in) })
}

// listing is reading for work that needs only the caller.
func listing[Out any](list func(*store.Tx, access.Caller) (Out, error)) func(*call, route.None) (Out, error) {
	return reading(func(tx *store.Tx, c *call, _ route.None) (Out, error) { return list(tx, c.caller) })
}

// submitting is writing for work that takes the caller and the whole input.
func submitting[In, Out any](work func(*store.Tx, access.Caller, In) (Out, error)) func(*call, In) (Out, error) {
	return writing(func(tx *store.Tx, c *call, in In) (Out, error) { return work(tx, c.caller, in) })
}

// limitOf checks how many items a listing asks for.
func limitOf(asked, usual, most int64) (int64, error) {
	if asked == 0 {
		return usual, nil
	}
	if asked < 1 || asked > most {
		return 0, problem.BadRequest("limit must be from 1 to %d", most)
	}
	return asked, nil
}
