package main

import (
	"errors"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/server/doctor"
	"github.com/crafthost/crafthost/internal/usage"
)

const findingLines = "CHECK\tRESULT\tFINDING{{range .Findings}}\n{{.Check}}\t{{.Level}}\t{{.Message}}{{if .Fix}}\n\t\tFix: {{.Fix}}{{end}}{{end}}"

func doctorCommand(c *cli) *cobra.Command {
	var flags hostFlags
	command := &cobra.Command{
		Use: "doctor", Short: "On the server's machine: check its settings, folder, database, packages, clock and certificate",
		Long:    "Check a host and say how to mend what is wrong. It takes the settings of serve, changes nothing, and exits 1 on a fault." + settingsHelp,
		Example: "  crafthost doctor --config /etc/crafthost/crafthost.yaml", Args: usage.Takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			unread := flags.read(c, command)
			_, untrusted := flags.engines.trust()
			_, overLimit := sandbox.New(flags.config.Sandbox)
			stop := showActivity("Examining").stop
			report := doctor.Examine(command.Context(), doctor.Setup{
				Config: flags.config, File: flags.file, FileHasSecret: flags.fileHasSecret, Mistakes: errors.Join(unread, untrusted, overLimit),
				Exposed: flags.isExposed(), LoadCertificate: flags.certificate,
			})
			stop()
			return c.print(report, findingLines)
		},
	}
	flags.addTo(command)
	return command
}

func hasPassword(database string) bool {
	parsed, err := url.Parse(database)
	if err != nil {
		return true
	}
	_, inUser := parsed.User.Password()
	return inUser || parsed.Query().Has("password")
}
