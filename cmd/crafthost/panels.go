package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/panel/definition"
)

const (
	runColumns = "ID\tROUTINE\tCAUSE\tPANEL\tSTATE\tATTEMPTS\tSTARTED\tLAST ERROR"
	runRow     = "\n{{.ID}}\t{{.Routine}}\t{{.Cause}}\t{{.Panel}}\t{{.State}}\t{{.Attempts}}\t{{.CreatedAt}}\t{{.LastError}}"
	limitLines = "pages\t{{.Pages}}\nretention days\t{{.RetentionDays}}\npanel pushes per minute\t{{.PanelRate}}\npanel burst\t{{.PanelBurst}}\n" +
		"workspace pushes per minute\t{{.WorkspaceRate}}\npublic views per hour\t{{.PublicViewsRate}}"
	secretLine = "{{with .Secret}} Deliveries are signed with this secret, which is not shown again:\n{{.}}{{end}}"
)

func dataCommands() []builder {
	return []builder{
		call(api.PushPanel, "set SLUG/PANEL", `echo '{"value":42}' | crafthost page set depot/queue --data -`).
			flags(func(command *cobra.Command) {
				command.Flags().StringArray("data", nil, "the `payload`: JSON, a file, or - for standard input (the default); a folder is the server's, as elsewhere")
			}).
			before(func(v *invocation, in *api.PanelData) error {
				if err := splitAddress(&in.Address); err != nil {
					return err
				}
				payload, err := v.payload()
				in.Body = bytes.NewReader(payload)
				return err
			}).shows("{{.Page}}/{{.Panel}} is {{.State}} (push {{.Seq}})."),
		call(api.PanelHistory, "history SLUG/PANEL", "crafthost page history depot/queue --limit 5").
			before(func(_ *invocation, in *api.PanelPaging) error { return splitAddress(&in.Address) }).
			shows("SEQ\tAT\tVERDICT\tDATA{{range .}}\n{{.Seq}}\t{{.Provenance.ProducedAt}}\t{{if .Failed}}failed{{else}}ok{{end}}\t{{printf `%s` .Data}}{{end}}"),
		call(api.PageEvents, "watch SLUG", "crafthost page watch depot"),
		call(api.ListKinds, "kinds", "crafthost page kinds --json").shows("KIND\tAPPLICATION\tDESCRIPTION{{range .}}\n{{.Kind}}\t{{.ApplicationID}}\t{{.Description}}{{end}}"),
		call(api.ListActions, "actions SLUG/PANEL", "crafthost page actions depot/docks").
			before(func(_ *invocation, in *panel.Address) error { return splitAddress(in) }).
			shows("ID\tKIND\tLABEL\tROUTINE\tINPUTS{{range .Actions}}\n{{.ID}}\t{{.Kind}}\t{{.Label}}\t{{.Routine}}\t{{range .Inputs}}{{.Name}}{{if .Required}}*{{end}} {{end}}{{end}}"),
		actionCommand(),
		call(api.ListRuns, "runs SLUG", "crafthost page runs depot").shows(runColumns + "{{range .}}" + runRow + "{{end}}"),
		call(api.GetRun, "run SLUG ID", "crafthost page run depot run_3ktw…").shows(runColumns + runRow),
		group("limits", "Show and tune the limits on pages of panels",
			call(api.ShowPageLimits, "show", "crafthost page limits show").shows(limitLines),
			call(api.SetPageLimits, "set", "crafthost page limits set --retention-days 30").shows(limitLines)),
	}
}

func splitAddress(at *panel.Address) error {
	if at.Page, at.Panel, _ = strings.Cut(at.Page, "/"); at.Page == "" || at.Panel == "" {
		return errors.New("name the panel as SLUG/PANEL, such as depot/queue")
	}
	return nil
}

// payload reads --data, which producers' scripts use for the payload and every other command for the server's folder.
func (v *invocation) payload() ([]byte, error) {
	given, _ := v.Flags().GetStringArray("data") // The command has declared it.
	var sources []string
	for _, value := range given {
		if info, err := os.Stat(value); err == nil && info.IsDir() {
			v.data = value
		} else {
			sources = append(sources, value)
		}
	}
	if len(sources) > 1 {
		return nil, errors.New("--data names more than one payload")
	}
	source := cmp.Or(append(sources, "-")...)
	if strings.HasPrefix(strings.TrimSpace(source), "{") {
		return []byte(source), checkJSON("--data", []byte(source))
	}
	return readJSON(strings.TrimPrefix(source, "@"))
}

func pairsFlag(name, usage string) func(*cobra.Command) {
	return func(command *cobra.Command) { command.Flags().StringArray(name, nil, usage+"; may be repeated") }
}

func (v *invocation) pairs(name string) (map[string]string, error) {
	given, err := v.Flags().GetStringArray(name)
	pairs := map[string]string{}
	for _, pair := range given {
		key, value, found := strings.Cut(pair, "=")
		if _, repeated := pairs[key]; !found || repeated {
			return nil, fmt.Errorf("--%s takes NAME=VALUE, with each name once; %.80q does not fit", name, pair)
		}
		pairs[key] = value
	}
	return pairs, err
}

func actionCommand() builder {
	return call(api.DispatchAction, "action SLUG/PANEL ACTION", "crafthost page action depot/docks reopen --input dock=2").
		without("token").flags(pairsFlag("input", "one of the action's inputs, as `NAME=VALUE`")).flags(yesFlag).
		before(func(v *invocation, in *panel.Click) error {
			inputs, err := v.pairs("input")
			in.Action, in.Inputs, in.IdempotencyKey = in.Panel, definition.Values{}, cmp.Or(in.IdempotencyKey, rand.Text())
			for name, text := range inputs {
				in.Inputs[name], _ = json.Marshal(text) // Text always has a form in JSON.
			}
			return cmp.Or(err, splitAddress(&in.Address))
		}).by(dispatch).
		shows("{{if eq .Status `DEDUPED`}}Already queued{{else}}Queued{{end}} {{.Routine}}. `crafthost page run {{.Page}} {{.PendingID}}` shows how it stands.")
}

// dispatch asks the question that the action declares, and then sends the token of the action that was asked about.
func dispatch(v *invocation, click panel.Click) (panel.Dispatched, error) {
	offer, err := request(v, api.ListActions, click.Address)
	if place := slices.IndexFunc(offer.Actions, func(a panel.Offered) bool { return a.ID == click.Action }); place >= 0 {
		if click.Token = offer.Actions[place].Token; offer.Actions[place].Confirm != nil {
			question := offer.Actions[place].Confirm
			err = v.confirm(printable(strings.TrimSpace(question.Title + " " + question.Body)))
		}
	}
	if err != nil {
		return panel.Dispatched{}, err
	}
	return request(v, api.DispatchAction, click)
}

func tokenedCommands() []builder {
	revoke := func(r *remote[api.OnItem, panel.Revoked]) builder {
		return r.flags(textFlag("id", "its `id`, as the list shows it")).flags(func(command *cobra.Command) { require(command, "id") }).
			before(func(v *invocation, in *api.OnItem) error { in.ID = v.flag("id"); return nil }).shows("{{.ID}} no longer works.")
	}
	return []builder{
		group("webhook", "Let something with no account write one panel",
			call(api.CreateWebhook, "create SLUG", "crafthost page webhook create depot --panel queue --name gate").
				shows("Created {{.ID}}. Post payloads to this path on the server, which is not shown again:\n{{.URL}}"),
			call(api.ListWebhooks, "list SLUG", "crafthost page webhook list depot").
				shows("ID\tPANEL\tNAME\tISSUED BY\tPUSHES\tLIVE{{range .Webhooks}}\n{{.ID}}\t{{.Panel}}\t{{.Name}}\t{{.CreatedBy}}\t{{.FireCount}}\t{{.Live}}{{end}}"),
			revoke(call(api.RevokeWebhook, "revoke SLUG", "crafthost page webhook revoke depot --id pgwh_3ktw… --yes").confirmed("End this webhook?"))),
		call(api.PublishPage, "publish SLUG", "crafthost page publish depot --expires-in-days 7 --password").without("password").flags(passwordFlag).
			before(func(v *invocation, in *api.NewLink) (err error) {
				if v.flag("password") == "true" {
					if in.Password, err = readNewPassword(); err == nil && in.Password == "" {
						err = errors.New("the password is empty")
					}
				}
				return err
			}).shows("{{.ID}} shows {{list .Panels}} until {{.ExpiresAt}}, at this path on the server, which is not shown again:\n{{.URL}}"),
		call(api.ListLinks, "links SLUG", "crafthost page links depot").
			shows("ID\tPANELS\tMADE BY\tEXPIRES\tPASSWORD\tLIVE{{range .Tokens}}\n{{.ID}}\t{{list .Panels}}\t{{.CreatedBy}}\t{{.ExpiresAt}}\t{{.HasPassword}}\t{{.Live}}{{end}}"),
		revoke(call(api.RevokeLink, "unpublish SLUG", "crafthost page unpublish depot --id lnk_3ktw…").flags(yesFlag)),
		call(api.ViewPublic, "visit LINK", "crafthost page visit /p/crafthost_public_3KTW… --password").flags(passwordFlag).
			flags(func(command *cobra.Command) { command.Annotations[routeAnnotation] += " " + api.UnlockPublic.ID }).by(visit).
			shows("{{.Name}}\n\n{{with .Document}}{{.HTML}}{{else}}PANEL\tSTATE\tPRODUCED\tDATA{{end}}" +
				"{{range .Panels}}\n{{.ID}}\t{{.State}}\t{{with .ProducedAt}}{{.}}{{end}}\t{{printf `%s` .Data}}{{end}}"),
	}
}

func passwordFlag(command *cobra.Command) {
	command.Flags().Bool("password", false, "ask for the link's password, or read it from standard input")
}

func visit(v *invocation, link api.OnSecret) (api.PublicPage, error) {
	if link.Token = path.Base(link.Token); v.flag("password") != "true" {
		return request(v, api.ViewPublic, link)
	}
	password, err := readPassword("Password")
	if err != nil {
		return api.PublicPage{}, err
	}
	return request(v, api.UnlockPublic, api.Unlocking{OnSecret: link, Password: password})
}

func routineCommands() builder {
	return group("routines", "Manage routines: the signed webhooks that pages can run",
		call(api.AddRoutine, "add SLUG", "crafthost routines add reopen-dock --url https://ops.example.com/reopen --crew ops").with("slug").
			shows("Registered the routine {{.Slug}}."+secretLine),
		call(api.ListRoutines, "list", "crafthost routines list").shows("SLUG\tNAME\tCREW\tURL{{range .}}\n{{.Slug}}\t{{.Name}}\t{{.Crew}}\t{{.URL}}{{end}}"),
		call(api.ChangeRoutine, "change SLUG", "crafthost routines change reopen-dock --new-secret").shows("Changed the routine {{.Slug}}."+secretLine),
		call(api.RemoveRoutine, "remove SLUG", "crafthost routines remove reopen-dock --yes").confirmed("Remove this routine?").shows("The routine is removed."),
	)
}

func inboxCommands() builder {
	return group("inbox", "Read your notices about pages",
		call(api.ListNotices, "list", "crafthost inbox list --all").
			shows("ID\tAT\tABOUT\tTIMES\tNOTICE{{range .}}\n{{.ID}}\t{{.At}}\t{{.Page}}{{with .Panel}}/{{.}}{{end}}\t{{.Count}}\t{{.Message}}{{with .Actor}} (by {{.}}){{end}}{{end}}"),
		call(api.ReadNotices, "read [IDS]", "crafthost inbox read").with("ids").shows("Marked {{.Marked}} as read."),
	)
}
