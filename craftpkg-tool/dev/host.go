package dev

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/store/datadir"
)

// host is the real server, which trusts only what the project has built. It starts again with each new pin, on the same data.
type host struct {
	*server.Host
	scratch  string
	listener lastingListener
	out      io.Writer
	stop     func() error
	// key is the owner's password, and the secret in the link that signs a browser in.
	key   string
	owner access.Caller
	// id is set by the first build that runs.
	id string
}

func newHost(scratch string, listener *net.TCPListener, out io.Writer) *host {
	return &host{scratch: scratch, listener: lastingListener{listener}, out: out, stop: stopped, key: rand.Text()}
}

func stopped() error { return nil }

// lastingListener outlives a server, so that a browser's requests wait for the next one.
type lastingListener struct{ *net.TCPListener }

func (l lastingListener) Close() error { return l.SetDeadline(time.Now()) }

func (h *host) data() datadir.Dir { return datadir.Dir(filepath.Join(h.scratch, "data")) }

// moveTo runs pkg in place of the build before it, which goes on running if pkg does not start.
func (h *host) moveTo(ctx context.Context, pkg *craftpkg.Package) error {
	m := pkg.Manifest
	if h.id != "" && m.ID != h.id {
		return fmt.Errorf("the id has changed from %s to %s; start `craftpkg dev` again", h.id, m.ID)
	}
	if err := h.reopen(pkg); err != nil {
		return err
	}
	if err := h.install(ctx, pkg); err != nil {
		return errors.Join(err, h.serve(ctx, m))
	}
	// No request is answered before the documents have moved, so no editor can stand in their way.
	troubles := errors.Join(h.moveDocuments(ctx, m), h.showPanels(ctx, m))
	if err := h.serve(ctx, m); err != nil {
		return err
	}
	if h.id == "" {
		h.id = m.ID
		fmt.Fprintf(h.out, "Open %s/dev/%s\nFor crafthost commands, add --data %s\n", server.URL(h.listener), h.key, h.data())
	}
	fmt.Fprintf(h.out, "Running %s %s, pin %.12s\n", m.ID, m.Version, pkg.Pin)
	return troubles
}

func (h *host) reopen(pkg *craftpkg.Package) error {
	archive, pins := filepath.Join(h.scratch, "latest"+craftpkg.Extension), filepath.Join(h.scratch, "catalog.json")
	if err := craftpkgtool.WriteArchive(archive, pkg); err != nil {
		return err
	}
	if _, err := craftpkgtool.AddToCatalog(pins, []string{archive}, ""); err != nil {
		return err
	}
	trust, err := catalog.Load([]string{pins}, func(string) string { return "" })
	if err := errors.Join(err, h.stop()); err != nil {
		return err
	}
	config := server.Config{Data: h.data(), Trust: trust, Log: slog.New(guestLog{out: h.out})}
	config.Sandbox.LogOutput = true
	if h.Host, err = server.Open(config); err != nil {
		return err
	}
	h.stop = h.Close
	if h.FirstOwner == nil {
		return nil
	}
	h.owner = access.NewCaller(h.FirstOwner.Token, "")
	return h.prepare(context.Background())
}

func (h *host) install(ctx context.Context, pkg *craftpkg.Package) error {
	var archive bytes.Buffer
	if err := craftpkg.Write(&archive, pkg); err != nil {
		return err
	}
	if _, err := h.Applications.Install(ctx, h.owner, &archive, true); err != nil {
		return err
	}
	_, err := h.Applications.SetDefault(ctx, h.owner, pkg.Manifest.ID, pkg.Pin)
	return err
}

func (h *host) serve(ctx context.Context, m *craftpkg.Manifest) error {
	if err := h.listener.SetDeadline(time.Time{}); err != nil {
		return err
	}
	running, ordinary := h.Host, h.Handler()
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/dev/"+h.key {
			ordinary.ServeHTTP(w, r)
		} else if signIn, err := running.Door.SignIn(r.Context(), r.RemoteAddr, server.DefaultOwner, h.key); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
		} else {
			http.SetCookie(w, api.SignInCookie(signIn.Secret, time.UnixMilli(int64(signIn.ExpiresAt)), false))
			http.Redirect(w, r, "/artifacts/"+firstPage(m), http.StatusSeeOther)
		}
	})
	ctx, cancel := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- running.ServeHandler(ctx, h.listener, handler) }()
	h.stop = func() error {
		h.stop = stopped
		cancel()
		return errors.Join(<-served, running.Close())
	}
	return nil
}
