package main

import (
	"strings"

	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/panel"
)

const memberLine = "{{.Email}} is {{if .Suspended}}a suspended{{else if .Pending}}an invited{{else}}an active{{end}} {{.Role}}." +
	"{{with .Link}} Their link came from someone who may not give that role, so send them this one:\n{{.}}{{end}}"

const memberStatus = "{{if .Suspended}}suspended{{else if .LinkExpiresAt}}invited, until {{.LinkExpiresAt}}" +
	"{{else if .Pending}}invited, with no working link{{else}}active{{end}}"

func userCommands() builder {
	suspension := func(use, summary string, suspended bool) builder {
		return call(api.ChangeUser, use+" EMAIL", "crafthost users "+use+" ada@example.com").says(summary).without("name", "role", "suspended").
			before(func(_ *invocation, in *api.UserChange) error {
				in.Suspended = &suspended
				return nil
			}).shows(memberLine)
	}
	return group("users", "Manage the people of a workspace",
		call(api.AddUser, "add EMAIL", "crafthost users add ada@example.com --role member").with("email").
			shows("Added {{.Email}} as {{.Role}}.{{with .Link}} Send them this link, which works once within 7 days:\n{{.}}{{end}}{{with .Token}} Their API token:\n{{.}}{{end}}"),
		call(api.ListUsers, "list", "crafthost users list").
			shows("EMAIL\tNAME\tROLE\tSTATUS{{range .}}\n{{.Email}}\t{{.Name}}\t{{.Role}}\t"+memberStatus+"{{end}}"),
		call(api.ChangeUser, "role EMAIL ROLE", "crafthost users role ada@example.com admin").says("Change a member's role").
			with("role").without("name", "suspended").shows(memberLine),
		call(api.ChangeUser, "rename EMAIL NAME", "crafthost users rename ada@example.com 'Ada Lovelace'").
			says("Change your own name, or a member's").with("name").without("role", "suspended").
			shows("{{.Email}} is shown as {{.Name}}."),
		suspension("suspend", "Shut a member out, and end the grants that they issued", true),
		suspension("resume", "Let a suspended member back in", false),
		call(api.ResetUser, "reset EMAIL", "crafthost users reset ada@example.com").shows("Send them this link, which works once within 24 hours:\n{{.Link}}"),
		call(api.RemoveUser, "remove EMAIL", "crafthost users remove ada@example.com").shows("They are no longer a member."),
		call(api.EraseUser, "erase EMAIL", "crafthost users erase ada@example.com --yes").
			confirmed("Erase this person's account for good?").shows("The account is erased."),
		local(recoverCommand),
	)
}

func crewCommands() builder {
	return group("crews", "Manage crews: groups of people that a grant can name",
		call(api.CreateCrew, "create SLUG", "crafthost crews create finance").with("slug").shows("Created the crew {{.Slug}}."),
		call(api.ListCrews, "list", "crafthost crews list").shows("SLUG\tNAME\tMEMBERS{{range .}}\n{{.Slug}}\t{{.Name}}\t{{list .Members}}{{end}}"),
		call(api.AddToCrew, "add SLUG EMAIL", "crafthost crews add finance ada@example.com").shows("They are in the crew."),
		call(api.RemoveFromCrew, "remove SLUG EMAIL", "crafthost crews remove finance ada@example.com").shows("They are out of the crew."),
		call(api.DeleteCrew, "delete SLUG", "crafthost crews delete finance --yes").flags(yesFlag).by(deleteCrew).
			shows("The crew is deleted."),
	)
}

// deleteCrew names the panels that will fail before it asks.
func deleteCrew(v *invocation, in api.OnSubject) (route.None, error) {
	const advice = "They keep their data, and an admin can then give them another crew with `crafthost page update`."
	if err := warnOfPanels(v, api.ListCrews, in.Slug, advice); err != nil {
		return route.None{}, err
	}
	if err := v.confirm("Delete this crew and its grants?"); err != nil {
		return route.None{}, err
	}
	return request(v, api.DeleteCrew, in)
}

func removeAgent(v *invocation, in api.OnSubject) (route.None, error) {
	const advice = "Give each another producer with `crafthost page update`."
	if err := warnOfPanels(v, api.ListAgents, in.Slug, advice); err != nil {
		return route.None{}, err
	}
	return request(v, api.RemoveAgent, in)
}

func warnOfPanels(v *invocation, list route.Route[route.None, []panel.Subject], name, advice string) error {
	subjects, err := request(v, list, route.None{})
	for _, subject := range subjects {
		if (subject.Slug == name || subject.ID == name) && len(subject.Panels) > 0 {
			v.PrintErrf("These panels fail without %s: %s. %s\n", subject.Slug, strings.Join(subject.Panels, ", "), advice)
		}
	}
	return err
}

func workspaceCommands() builder {
	return group("workspaces", "Manage workspaces",
		call(api.ListWorkspaces, "list", "crafthost workspaces list").shows("SLUG\tNAME\tROLE\tID{{range .}}\n{{.Slug}}\t{{.Name}}\t{{.Role}}\t{{.ID}}{{end}}"),
		call(api.CreateWorkspace, "create SLUG", "crafthost workspaces create research").with("slug").
			shows("Created the workspace {{.Slug}}. Commands now need --workspace, or CRAFTHOST_WORKSPACE."),
	)
}
