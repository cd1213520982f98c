package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/store/datadir"
)

// DefaultShutdownGrace is how long the requests in hand may take once a host is told to stop.
const DefaultShutdownGrace = 20 * time.Second

// PublicURLFile is in the data folder, and tells commands what a link for people starts with.
const PublicURLFile = "public-url"

// Serving is how a host listens and stops.
type Serving struct {
	// Certificate turns TLS on. Commands on the host's machine then get a plain listener of their own, on loopback.
	Certificate *edge.Certificate
	// MetricsListener serves the metrics, with no credential, and nothing else.
	MetricsListener net.Listener
	// ShutdownDelay is how long the host goes on serving after its readiness check has begun to fail.
	ShutdownDelay, ShutdownGrace time.Duration
}

// Serve answers on listener until ctx ends, and then lets the requests in hand finish.
func (h *Host) Serve(ctx context.Context, listener net.Listener) error {
	return h.ServeHandler(ctx, listener, h.Handler())
}

// ServeHandler is Serve with a handler that wraps the host's own.
func (h *Host) ServeHandler(ctx context.Context, listener net.Listener, handler http.Handler) (err error) {
	main, local := h.newServer(handler), listener
	h.Limits.Watch(main)
	if h.serving.Certificate != nil {
		if local, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return err
		}
		defer local.Close()
	}
	if err := h.Store.WithReserve(func() error { return h.publishAddresses(URL(local)) }); err != nil {
		return err
	}
	serving, ctx := errgroup.WithContext(ctx)
	if certificate := h.serving.Certificate; certificate != nil {
		main.TLSConfig = certificate.Config()
		h.background.Go(func() { h.watchCertificate(certificate) })
		serving.Go(func() error { return untilShutdown(main.ServeTLS(h.Limits.Bound(listener), "", "")) })
	}
	serving.Go(func() error { return untilShutdown(main.Serve(h.Limits.Bound(local))) })
	routes := http.NewServeMux()
	routes.Handle("GET "+api.MetricsPath, h.Metrics)
	metrics := h.newServer(routes)
	if h.serving.MetricsListener != nil {
		metrics.WriteTimeout = h.Limits.Stall
		serving.Go(func() error { return untilShutdown(metrics.Serve(h.serving.MetricsListener)) })
	}
	<-ctx.Done()
	return errors.Join(h.shutDown(main), metrics.Close(), serving.Wait())
}

func untilShutdown(err error) error {
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (h *Host) newServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: min(10*time.Second, h.Limits.Stall),
		ReadTimeout:       h.Limits.Stall, // A large body moves its own deadline.
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		HTTP2:             &http.HTTP2Config{WriteByteTimeout: h.Limits.Stall},
		ErrorLog:          slog.NewLogLogger(h.Log.Handler(), slog.LevelWarn),
	}
}

func (h *Host) publishAddresses(local string) (err error) {
	if h.Front.PublicURL == "" {
		err = os.RemoveAll(h.data.Path(PublicURLFile))
	} else {
		err = h.data.Write(PublicURLFile, h.Front.PublicURL)
	}
	return errors.Join(err, h.data.Write(datadir.ServerURL, local))
}

// shutDown fails the readiness check, then ends the streams and stops listening,
// and then waits for the requests in hand.
func (h *Host) shutDown(server *http.Server) error {
	h.Leaving.Store(true)
	h.Log.Info("the server is stopping")
	time.Sleep(h.serving.ShutdownDelay)
	h.stop()
	grace := cmp.Or(h.serving.ShutdownGrace, DefaultShutdownGrace)
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	err := server.Shutdown(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("requests were still in hand after %v, and were cut off; --shutdown-grace allows them longer",
			grace)
	}
	return errors.Join(err, server.Close())
}

func (h *Host) watchCertificate(certificate *edge.Certificate) {
	h.regularly(h.Streams.Heartbeat, func() {
		if renewed, err := certificate.Reload(); err != nil {
			h.Log.Error("the changed TLS files were refused, and the last certificate stays in use", "error", err)
		} else if renewed {
			h.Log.Info("the TLS certificate was reloaded", "expires", certificate.Leaf().NotAfter)
		}
	})
}

// regularly does some work after each interval, until the host stops.
func (h *Host) regularly(interval time.Duration, work func()) {
	for {
		select {
		case <-time.After(interval):
			work()
		case <-h.running.Done():
			return
		}
	}
}

// URL is where a client on this machine reaches a listener that has no TLS.
func URL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}
