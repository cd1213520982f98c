package main

import (
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/settings"
	"github.com/crafthost/crafthost/host/web/bundle"
)

const warmInstances = 2

const settingsHelp = "\n\nEach flag, such as --public-url, may also be a variable (CRAFTHOST_PUBLIC_URL) or a line of the YAML file that\n" +
	"--config names (public-url: https://docs.example.com). A flag wins over a variable, and that over the file."

// hostFlags are a server's settings, which serve and doctor share.
type hostFlags struct {
	engines                 engineFlags
	config                  server.Config
	file, samples           string
	listen, metricsListen   string
	certificateFile, tlsKey string
	fileHasSecret           bool
	logFormat               string
	logLevel                slog.Level
}

func (h *hostFlags) addTo(command *cobra.Command) {
	h.engines.addTo(command)
	flags, config := command.Flags(), &h.config
	flags.StringVar(&h.file, "config", "", "read settings from this YAML `file`")
	flags.StringVar(&config.Database, "database", "", "use the PostgreSQL database at this `URL`, which other hosts may share; the data folder remembers it")
	flags.StringVar(&config.Packages, "packages", "", "install and turn on the pinned packages in this `folder`")
	flags.StringVar(&h.samples, "samples", "", "on the first run, import the documents and pages in this `folder`")
	flags.StringVar(&config.OwnerEmail, "owner", server.DefaultOwner, "the first owner's `email`, on the first run")
	flags.IntVar(&h.engines.sandbox.Warm, "warm", warmInstances, "how many started instances each application keeps ready")

	flags.Var(checked(&h.logFormat, "text", parseLogFormat), "log-format", "the log's `format`: text or json")
	flags.Var(checked(&h.logLevel, slog.LevelInfo, parseLogLevel), "log-level", "the least `level` to log: debug, which shows each request, info, warn or error")
	flags.BoolVar(&h.engines.sandbox.LogOutput, "log-engine-output", false, "also log what engines print and why they crash, which can quote documents")

	flags.StringVar(&config.OIDC.Issuer, "oidc-issuer", "", "let members sign in through the OpenID Connect provider at this `URL`")
	flags.StringVar(&config.OIDC.ClientID, "oidc-client-id", "", "this host's client `id` at the provider")
	flags.StringVar(&config.OIDC.ClientSecret, "oidc-client-secret", "", "its `secret`, which is safer in the environment or the file")
	flags.StringVar(&config.OIDC.Name, "oidc-name", "", "the provider's `name` on the sign-in button")
	flags.BoolVar(&config.OIDC.Only, "oidc-only", false, "take no passwords")
	h.addNetworkFlags(flags)
	h.addLimitFlags(flags)
}

func (h *hostFlags) addNetworkFlags(flags *pflag.FlagSet) {
	config := &h.config
	flags.Var(checked(&h.listen, "127.0.0.1:8080", parseAddress), "listen", "the `address` to listen on")
	flags.Var(checked(&h.metricsListen, "", parseAddress), "metrics-listen", "also serve /metrics, with no credential, on this `address`")
	flags.Var(checked(&config.Front.PublicURL, "", edge.ParsePublicURL), "public-url", "the `origin` that people use, which links then start with")
	flags.StringVar(&h.certificateFile, "tls-cert", "", "speak HTTPS with the certificate chain in this PEM `file`, which is read again when it changes")
	flags.StringVar(&h.tlsKey, "tls-key", "", "the PEM `file` of its private key")
	flags.Var(repeated(func(text string) error {
		network, err := edge.ParseProxy(text)
		config.Front.Proxies = append(config.Front.Proxies, network)
		return err
	}), "trusted-proxy", "believe X-Forwarded-For and X-Forwarded-Proto from this address or `network`; may be repeated")
	flags.Func("editor-origin", "serve editors from this `origin` alone, which must lead to this server too", func(address string) (err error) {
		config.EditorOrigin, err = bundle.ParseOrigin(address)
		return err
	})
	flags.Var(checked(&config.Serving.ShutdownDelay, 0, parseTime(0)), "shutdown-delay", "on SIGTERM, fail /readyz but go on serving for this `time`")
	flags.Var(checked(&config.Serving.ShutdownGrace, server.DefaultShutdownGrace, parseTime(time.Millisecond)), "shutdown-grace",
		"the `time` that the requests in hand then have to finish")
}

func (h *hostFlags) addLimitFlags(flags *pflag.FlagSet) {
	limits, usual := &h.config.Limits, limit.Defaults
	limits.BodyMemory = usual.BodyMemory
	flags.Var(checked(&limits.Connections, usual.Connections, parseCount), "max-connections", "the greatest `number` of open connections")
	flags.Var(checked(&limits.Requests, usual.Requests, parseCount), "max-requests", "the greatest `number` of requests in hand; one credential may have half")
	flags.Var(checked(&limits.Streams, usual.Streams, parseCount), "max-streams", "the greatest `number` of open event streams")
	flags.Var(checked(&limits.StreamsPerPerson, usual.StreamsPerPerson, parseCount), "max-streams-per-person", "the `number` of them that one person may have")
	flags.Var(size{&limits.BodyMemory}, "max-transfers", "the most bytes of large requests in flight, and again of downloads; one caller may have half")
	flags.Var(checked(&limits.Stall, usual.Stall, parseTime(time.Millisecond)), "stall-timeout", "the `time` in which each 64 KiB of a request or answer must move")
}

// read fills in what the command line left out.
func (h *hostFlags) read(c *cli, command *cobra.Command) error {
	all := settings.Flags{"data": command.Flag("data")}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) { all[flag.Name] = flag })
	delete(all, "help")
	err := all.FromEnvironment(os.Getenv)
	if delete(all, "config"); h.file != "" {
		before := h.config
		err = errors.Join(err, all.FromFile(h.file))
		h.fileHasSecret = h.config.OIDC.ClientSecret != before.OIDC.ClientSecret || h.config.Database != before.Database && hasPassword(h.config.Database)
	}
	h.config.Data, h.config.Sandbox = c.dataDir(), h.engines.sandbox
	return err
}

// certificate returns nil when TLS is off.
func (h *hostFlags) certificate() (*edge.Certificate, error) {
	if h.certificateFile == "" && h.tlsKey == "" {
		return nil, nil
	}
	if h.certificateFile == "" || h.tlsKey == "" {
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	}
	return edge.LoadCertificate(h.certificateFile, h.tlsKey)
}

// isExposed reports whether other machines can reach the server with nothing to encrypt their way.
func (h *hostFlags) isExposed() bool {
	return !edge.IsLoopback(h.listen) && h.certificateFile == "" && len(h.config.Front.Proxies) == 0
}

func (h *hostFlags) logger() *slog.Logger {
	return server.Logging{JSON: h.logFormat == "json", Level: h.logLevel, EngineOutput: h.engines.sandbox.LogOutput}.To(os.Stderr)
}
