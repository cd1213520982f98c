package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/catalog"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/bundle"
	"github.com/crafthost/crafthost/host/datadir"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/server"
)

const warmInstances = 2

// engineFlags are the flags of the commands that run packages.
type engineFlags struct {
	catalogs, keys []string
	sandbox        sandbox.Config
}

// size is a flag for a number of bytes.
type size struct{ bytes *int64 }

func (s size) Set(text string) error {
	if err := (*quota.Bytes)(s.bytes).UnmarshalText([]byte(text)); err != nil || *s.bytes <= 0 {
		return errors.New("it must be a size such as 512MiB")
	}
	return nil
}

func (s size) String() string { return quota.Bytes(*s.bytes).String() }

func (size) Type() string { return "size" }

func (e *engineFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	e.sandbox.InstanceMemory, e.sandbox.TotalMemory = sandbox.DefaultInstanceMemory, sandbox.DefaultTotalMemory
	flags.StringArrayVar(&e.catalogs, "catalog", nil, "also trust the pins in this `file`; may be repeated")
	flags.StringArrayVar(&e.keys, "catalog-key", nil, "take only catalogs signed by this minisign public `key`, or the one in this file; may be repeated")
	flags.Var(size{&e.sandbox.InstanceMemory}, "instance-memory", "the most memory that one document's engine may use")
	flags.Var(size{&e.sandbox.TotalMemory}, "total-memory", "the most memory that all engines may use together")
	flags.DurationVar(&e.sandbox.CallTimeout, "call-timeout", sandbox.DefaultCallTimeout, "the longest that an edit or query may run")
	flags.DurationVar(&e.sandbox.BulkTimeout, "bulk-timeout", sandbox.DefaultBulkTimeout, "the longest that an open, import or export may run")
}

func (e *engineFlags) trust() (*catalog.Trust, error) {
	return catalog.Load(e.catalogs, os.Getenv, e.keys...)
}

func (c *cli) dataDir() datadir.Dir { return cmp.Or(datadir.Dir(c.data), datadir.Default) }

func serveCommand(c *cli) *cobra.Command {
	var engines engineFlags
	var listen, samples string
	config := server.Config{Log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	command := &cobra.Command{
		Use: "serve", Short: "Run the server", Example: "  crafthost serve --data /var/lib/crafthost --packages dist", Args: takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) (err error) {
			config.Data, config.Sandbox = c.dataDir(), engines.sandbox
			if config.Trust, err = engines.trust(); err != nil {
				return err
			}
			listener, err := net.Listen("tcp", listen)
			if err != nil {
				return fmt.Errorf("%w; choose another address with --listen", err)
			}
			defer listener.Close()
			host, err := server.Open(config)
			if err != nil {
				return err
			}
			// The owner's link is shown only on this run, so a bad sample must not end it.
			if samples != "" {
				if err := host.AddSamples(command.Context(), samples); err != nil {
					config.Log.Error("not every sample was added", "error", err)
				}
			}
			return errors.Join(c.announce(host, server.URL(listener)), host.Serve(command.Context(), listener), host.Close())
		},
	}
	engines.addTo(command)
	flags := command.Flags()
	flags.StringVar(&listen, "listen", "127.0.0.1:8080", "the `address` to listen on")
	flags.StringVar(&config.Database, "database", "", "use the PostgreSQL database at this `URL`, which other hosts may share; the data folder remembers it")
	flags.StringVar(&config.Packages, "packages", "", "install and turn on the pinned packages in this `folder`")
	flags.StringVar(&samples, "samples", "", "on the first run, import the documents and pages in this `folder`")
	flags.StringVar(&config.OwnerEmail, "owner", server.DefaultOwner, "the first owner's `email`, on the first run")
	flags.Func("editor-origin", "serve editors from this `origin` alone, which must lead to this server too", func(address string) (err error) {
		config.EditorOrigin, err = bundle.ParseOrigin(address)
		return err
	})
	flags.IntVar(&engines.sandbox.Warm, "warm", warmInstances, "how many started instances each application keeps ready")
	return command
}

// waysIn is how the owner reaches a server.
type waysIn struct {
	URL       string `json:"url,omitempty"`
	Email     string `json:"email,omitempty"`
	Link      string `json:"link,omitempty"`
	TokenFile string `json:"token_file"`
}

const waysInLines = "{{if .Link}}The API token of {{.Email}} is in {{.TokenFile}}.\nTo choose a password and sign in, open this once within 24 hours:\n  {{.Link}}{{end}}"

func (c *cli) announce(host *server.Host, url string) error {
	ways := waysIn{URL: url, TokenFile: c.dataDir().Path(datadir.AdminToken)}
	if host.Founder != nil {
		ways.Email, ways.Link = host.Founder.Email, api.Link(url, host.Founder.LinkCode)
	}
	return c.print(ways, "Crafthost is serving on {{.URL}}{{if .Link}}\n{{end}}"+waysInLines)
}

func recoverCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use: "recover [EMAIL]", Short: "On the server's machine: give an owner a new admin-token and a link to choose a password",
		Example: "  crafthost users recover --data /var/lib/crafthost", Args: takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			keys, err := server.RecoverOwner(command.Context(), c.dataDir(), cmp.Or(args...))
			if err != nil {
				return err
			}
			url, _ := c.dataDir().Read(datadir.ServerURL)
			link := api.Link(cmp.Or(c.server, url, "http://127.0.0.1:8080"), keys.LinkCode)
			return c.print(waysIn{Email: keys.Email, Link: link, TokenFile: c.dataDir().Path(datadir.AdminToken)}, waysInLines)
		},
	}
}
