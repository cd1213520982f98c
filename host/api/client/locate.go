package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/crafthost/crafthost/host/store/datadir"
)

// A server that was started a moment ago has not claimed its folder yet; one that has may still be compiling.
const (
	awaitClaim = 3 * time.Second
	awaitReady = 2 * time.Minute
)

// Location is what a user has said about which host to call.
type Location struct {
	Server, Token string
	// Data is empty unless the user named a data folder.
	Data datadir.Dir
}

// Find returns a client for the location. The data folder's token goes only to the data folder's own server.
func (l Location) Find(ctx context.Context) (*Client, error) {
	data := cmp.Or(l.Data, datadir.Default)
	if l.Server != "" && l.Data == "" {
		address, err := url.Parse(l.Server)
		if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return nil, errors.New("the server's address must start with http:// or https://")
		}
		if own, _ := data.Read(datadir.ServerURL); l.Token == "" && isLocal(l.Server, own) && data.IsServed() {
			l.Token, _ = data.Read(datadir.AdminToken)
		}
		return &Client{Server: l.Server, Token: l.Token}, nil
	}
	server, err := AwaitServer(ctx, data)
	if err != nil {
		return nil, err
	}
	// Nor does a token that was meant for another server go to this one.
	if l.Token == "" || l.Server != "" && !isLocal(l.Server, server) {
		if l.Token, err = data.Read(datadir.AdminToken); err != nil {
			return nil, fmt.Errorf("set CRAFTHOST_TOKEN and CRAFTHOST_SERVER=%s, "+
				"or make a new admin-token with `crafthost users recover`: %w", server, err)
		}
	}
	return &Client{Server: server, Token: l.Token}, nil
}

// isLocal reports whether an address names the local server, by any name for loopback.
func isLocal(address, local string) bool {
	return strings.Replace(strings.TrimSuffix(address, "/"), "//localhost:", "//127.0.0.1:", 1) == local
}

// AwaitServer returns the address of the folder's server, once it is ready.
func AwaitServer(ctx context.Context, data datadir.Dir) (string, error) {
	for started := time.Now(); time.Since(started) < awaitReady; time.Sleep(10 * time.Millisecond) {
		served := data.IsServed()
		if server, err := data.Read(datadir.ServerURL); served && err == nil {
			return server, nil
		}
		if ctx.Err() != nil || !served && time.Since(started) > awaitClaim {
			break
		}
	}
	return "", fmt.Errorf("no server is ready on the data folder %s; start one with `crafthost serve --data %s`, "+
		"or set CRAFTHOST_SERVER and CRAFTHOST_TOKEN", data, data)
}
