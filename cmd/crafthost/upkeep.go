package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/internal/usage"
)

func compactCommand() builder {
	return call(api.Compact, "compact SLUG", "crafthost doc compact budget --before 2027-01-31 --dry-run").without("beforeVersion", "beforeTime").
		flags(yesFlag).flags(func(command *cobra.Command) {
		command.Flags().String("before", "", "delete the versions before this `version`, date (UTC) or RFC 3339 time")
		require(command, "before")
	}).before(readCutoff).by(confirmCompaction).
		shows("{{if .DryRun}}Would delete{{else}}Deleted{{end}} {{.Deleted}} version(s)" +
			"{{with .OpenProposals}} and {{.}} open proposal(s){{end}}, freeing {{.FreedBytes}}. " +
			"History is kept from version {{.Oldest}}{{with .SharedVersion}}, and so is the shared version, {{.}}{{end}}.")
}

func readCutoff(v *invocation, in *api.Compacting) error {
	before := []byte(v.flag("before"))
	if day, err := time.Parse(time.DateOnly, string(before)); err == nil {
		in.BeforeTime = clock.Time(day.UnixMilli())
	} else if in.BeforeVersion.UnmarshalText(before) != nil && in.BeforeTime.UnmarshalText(before) != nil {
		return errors.New("--before must be a version, a date such as 2027-01-31, or an RFC 3339 time")
	}
	return nil
}

func compactionQuestion(plan document.Compaction) string {
	what := fmt.Sprintf("%d version(s) before version %d", plan.Deleted, plan.Oldest)
	if plan.OpenProposals > 0 {
		what += fmt.Sprintf(", and %d open proposal(s) on them,", plan.OpenProposals)
	}
	return "Delete " + what + " for good?"
}

// confirmCompaction deletes no more than the dry run that the user agreed to.
func confirmCompaction(v *invocation, in api.Compacting) (document.Compaction, error) {
	if !in.DryRun && v.flag("yes") != "true" {
		trial := in
		trial.DryRun = true
		plan, err := request(v, api.Compact, trial)
		if err == nil {
			err = v.confirm(compactionQuestion(plan))
		}
		if err != nil {
			return plan, err
		}
		in.BeforeVersion, in.BeforeTime = plan.Oldest, 0
	}
	return request(v, api.Compact, in)
}

const pendingLines = "{{.Slug}}: {{.ApplicationID}} {{.From}} to {{.To}}: {{.Reason}}{{with .Failure}}: {{.}}{{end}}" + noteLines

func pendingCommand() builder {
	return group("pending", "Show the documents that are not yet on this release's packages, and why",
		call(api.PendingUpgrades, "list", "crafthost doc pending list").
			shows("{{range .Documents}}"+pendingLines+"\n{{end}}{{.Total}} document(s) wait for an upgrade."),
		call(api.PendingUpgrade, "show SLUG", "crafthost doc pending show budget").shows(pendingLines),
	)
}

// upgrades is the result of upgrading several documents. One that fails does not stop the others.
type upgrades struct {
	OK        bool      `json:"ok"`
	DryRun    bool      `json:"dryRun"`
	Documents []upgrade `json:"documents"`
}

type upgrade struct {
	Slug string `json:"slug"`
	*document.Receipt
	Error string `json:"error,omitempty"`
}

const upgradeLines = "{{range $i, $d := .Documents}}{{if $i}}\n{{end}}{{.Slug}}: {{if .Error}}not upgraded: {{.Error}}" +
	"{{else}}{{if .Unchanged}}already on{{else if $.DryRun}}would move to{{else}}version {{.Version}} is on{{end}} the pin {{short .EnginePin}}" +
	noteLines + "{{end}}{{else}}No document uses that application.{{end}}"

func upgradeCommand(c *cli) *cobra.Command {
	var in api.Upgrading
	var application string
	command := &cobra.Command{
		Use: "upgrade [SLUG]", Short: "Move one document, or all of an application's, to a newer pin as a new version",
		Example: "  crafthost doc upgrade --app sheet --dry-run", Args: usage.Takes(0, 1), Annotations: map[string]string{routeAnnotation: api.Upgrade.ID},
		RunE: func(command *cobra.Command, args []string) error {
			if (len(args) == 0) == (application == "") {
				return errors.New("name either one document or, with --app, an application")
			}
			v := &invocation{cli: c, Command: command}
			if err := v.connect(); err != nil {
				return err
			}
			result, err := v.upgrade(in, strings.Join(args, ""), application)
			if err != nil {
				return err
			}
			return c.print(result, upgradeLines)
		},
	}
	flags := command.Flags()
	flags.StringVar(&application, "app", "", "upgrade every document of this application that you reach")
	flags.StringVar(&in.Pin, "pin", "", "the pin to move to; the application's default when left out")
	flags.BoolVar(&in.DryRun, "dry-run", false, "report what would differ, and change nothing")
	return command
}

func (v *invocation) upgrade(in api.Upgrading, slug, application string) (upgrades, error) {
	result := upgrades{OK: true, DryRun: in.DryRun, Documents: []upgrade{}}
	if in.Page = slug; slug != "" {
		receipt, err := request(v, api.Upgrade, in)
		result.Documents = append(result.Documents, upgrade{Slug: slug, Receipt: &receipt})
		return result, err
	}
	pages, err := request(v, api.ListPages, page.Filter{Kind: []string{application}, TestItems: "include", Archived: "include"})
	if len(pages) == 0 {
		return result, err
	}
	bar := newBar(int64(len(pages)), "Upgrading")
	for _, listed := range pages {
		in.Page = "@" + listed.ID
		if receipt, err := client.Call(v.Context(), v.client, api.Upgrade, in); err == nil {
			result.Documents = append(result.Documents, upgrade{Slug: listed.Slug, Receipt: &receipt})
		} else {
			result.OK, result.Documents = false, append(result.Documents, upgrade{Slug: listed.Slug, Error: err.Error()})
		}
		_ = bar.Add(1) // Only its drawing can fail.
	}
	return result, nil
}
