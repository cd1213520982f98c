package client

import (
	"context"
	"errors"
	"net/http"
	"net/http/cookiejar"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/route"
)

// Login signs in through a public route just long enough to issue an API token.
func Login[In any](
	ctx context.Context, server string, door route.Route[In, api.Self], proof In, request access.TokenRequest,
) (access.TokenInfo, error) {
	jar, err := cookiejar.New(nil)
	if err != nil {
		return access.TokenInfo{}, err
	}
	browser := &Client{Server: server, HTTP: &http.Client{Jar: jar, CheckRedirect: refuseRedirect}}
	self, err := Call(ctx, browser, door, proof)
	if err != nil {
		return access.TokenInfo{}, err
	}
	browser.CSRFToken = self.CSRFToken
	if len(request.Scopes) == 0 {
		request.Scopes = self.Scopes
	}
	token, err := Call(ctx, browser, api.CreateToken, request)
	_, signOut := Call(ctx, browser, api.SignOut, route.None{})
	return token, errors.Join(err, signOut)
}

// CheckLink refuses an invitation or reset link that no longer works.
func CheckLink(ctx context.Context, server, code string) error {
	stranger := &Client{Server: server, HTTP: &http.Client{CheckRedirect: refuseRedirect}}
	_, err := Call(ctx, stranger, api.CheckLink, api.LinkCode{Code: code})
	return err
}
