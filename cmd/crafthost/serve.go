package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/catalog"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/internal/usage"
)

// engineFlags are the flags of the commands that run packages.
type engineFlags struct {
	catalogs, keys []string
	sandbox        sandbox.Config
}

func (e *engineFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	e.sandbox.InstanceMemory, e.sandbox.TotalMemory = sandbox.DefaultInstanceMemory, sandbox.DefaultTotalMemory
	flags.StringArrayVar(&e.catalogs, "catalog", nil, "also trust the pins in this `file`; may be repeated")
	flags.StringArrayVar(&e.keys, "catalog-key", nil, "take only catalogs signed by this minisign public `key`, or the one in this file; may be repeated")
	flags.Var(size{&e.sandbox.InstanceMemory}, "instance-memory", "the most memory that one document's engine may use")
	flags.Var(size{&e.sandbox.TotalMemory}, "total-memory", "the most memory that all engines may use together; one person's share is half")
	flags.Var(checked(&e.sandbox.CallTimeout, sandbox.DefaultCallTimeout, parseTime(time.Millisecond)), "call-timeout", "the processor `time` after which an edit or query that hangs is stopped")
	flags.Var(checked(&e.sandbox.BulkTimeout, sandbox.DefaultBulkTimeout, parseTime(time.Millisecond)), "bulk-timeout", "the most processor `time` for an edit, query, open, import or export")
}

func (e *engineFlags) trust() (*catalog.Trust, error) {
	return catalog.Load(e.catalogs, os.Getenv, e.keys...)
}

func (c *cli) dataDir() datadir.Dir { return cmp.Or(datadir.Dir(c.data), datadir.Default) }

func serveCommand(c *cli) *cobra.Command {
	var flags hostFlags
	command := &cobra.Command{
		Use: "serve", Short: "Run the server", Long: "Run the server." + settingsHelp, Args: usage.Takes(0, 0),
		Example: "  crafthost serve --data /var/lib/crafthost --packages dist\n  crafthost serve --config /etc/crafthost/crafthost.yaml",
		RunE: func(command *cobra.Command, _ []string) error {
			if err := flags.read(c, command); err != nil {
				return err
			}
			return c.serve(command.Context(), &flags)
		},
	}
	flags.addTo(command)
	return command
}

func (c *cli) serve(ctx context.Context, flags *hostFlags) (err error) {
	config := &flags.config
	config.Log = flags.logger()
	slog.SetDefault(config.Log)
	if config.Trust, err = flags.engines.trust(); err != nil {
		return err
	}
	listener, err := flags.startListening()
	if errors.Is(err, syscall.EADDRINUSE) && config.Data.IsServed() {
		return fmt.Errorf("another server is using the data folder %s", config.Data)
	}
	if err != nil {
		return err
	}
	host, err := server.Open(*config)
	if err != nil {
		return err
	}
	// The owner's link is shown only on this run, so a bad sample must not end it.
	if flags.samples != "" {
		if err := host.AddSamples(ctx, flags.samples); err != nil {
			config.Log.Error("not every sample was added", "error", err)
		}
	}
	if flags.isExposed() {
		config.Log.Warn("passwords and documents cross the network unencrypted; give --tls-cert and --tls-key, or name a TLS proxy with --trusted-proxy")
	}
	config.Log.Info("the server is listening", "address", listener.Addr().String(), "tls", config.Serving.Certificate != nil)
	return errors.Join(c.announce(host, config.Serving, listener), host.Serve(ctx, listener), host.Close())
}

// startListening takes the ports before the host opens, so that a wrong address changes nothing.
func (h *hostFlags) startListening() (listener net.Listener, err error) {
	serving, front := &h.config.Serving, &h.config.Front
	if serving.Certificate, err = h.certificate(); err != nil {
		return nil, err
	}
	if h.metricsListen != "" {
		if serving.MetricsListener, err = net.Listen("tcp", h.metricsListen); err != nil {
			return nil, fmt.Errorf("%w; choose another address with --metrics-listen", err)
		}
	}
	if listener, err = net.Listen("tcp", h.listen); err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	if serving.Certificate != nil && front.PublicURL == "" {
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		front.PublicURL, err = serving.Certificate.URL(port)
	}
	return listener, err
}

// waysIn is how the owner reaches a server.
type waysIn struct {
	URL        string `json:"url,omitempty"`
	MetricsURL string `json:"metrics_url,omitempty"`
	Email      string `json:"email,omitempty"`
	Link       string `json:"link,omitempty"`
	TokenFile  string `json:"token_file"`
}

const waysInLines = "{{if .Link}}The API token of {{.Email}} is in {{.TokenFile}}.\nTo choose a password and sign in, open this once within 24 hours:\n  {{.Link}}{{end}}"

func (c *cli) announce(host *server.Host, serving server.Serving, listener net.Listener) error {
	ways := waysIn{URL: cmp.Or(host.Front.PublicURL, server.URL(listener)), TokenFile: c.dataDir().Path(datadir.AdminToken)}
	if serving.MetricsListener != nil {
		ways.MetricsURL = server.URL(serving.MetricsListener) + api.MetricsPath
	}
	if host.FirstOwner != nil {
		ways.Email, ways.Link = host.FirstOwner.Email, api.Link(ways.URL, host.FirstOwner.LinkCode)
	}
	return c.print(ways, "Crafthost is serving on {{.URL}}{{if .Link}}\n{{end}}"+waysInLines)
}

func recoverCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use: "recover [EMAIL]", Short: "On the server's machine: give an owner a new admin-token and a link to choose a password",
		Example: "  crafthost users recover --data /var/lib/crafthost", Args: usage.Takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			awaitFirstRun(command.Context(), c.dataDir())
			keys, err := server.RecoverOwner(command.Context(), c.dataDir(), cmp.Or(args...))
			if err != nil {
				return err
			}
			public, _ := c.dataDir().Read(server.PublicURLFile)
			local, _ := c.dataDir().Read(datadir.ServerURL)
			link := api.Link(cmp.Or(c.server, public, local, "http://127.0.0.1:8080"), keys.LinkCode)
			return c.print(waysIn{Email: keys.Email, Link: link, TokenFile: c.dataDir().Path(datadir.AdminToken)}, waysInLines)
		},
	}
}

// awaitFirstRun gives a server that is just starting the time to create the owner and name its address.
func awaitFirstRun(ctx context.Context, data datadir.Dir) {
	if files, _ := os.ReadDir(string(data)); len(files) == 0 || data.IsServed() {
		_, _ = client.AwaitServer(ctx, data) // Recovery needs no server.
	}
}
