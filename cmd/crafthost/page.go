package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/library/page"
)

const (
	pageColumns = "SLUG\tAPPLICATION\tNAME\tOWNER\tUPDATED\tID"
	pageRow     = "\n{{.Slug}}\t{{if .PanelCount}}panels: {{or .State `sealed`}}{{else}}{{or .ApplicationID `(empty)`}}{{end}}\t{{.Name}}{{if .Archived}} (archived){{end}}\t{{.OwnerName}}\t{{.UpdatedAt}}\t{{.ID}}"
	pageTable   = pageColumns + "{{range .}}" + pageRow + "{{end}}"
	panelTable  = "{{with .Panels}}\n\nPANEL\tKIND\tSTATE\tPRODUCED\tDATA{{range .}}\n{{if .Sealed}}{{.SealedID}}\t\tsealed\t\tonly {{.OwnerCrewName}} sees it{{else}}" +
		"{{.ID}}\t{{.Schema}}\t{{.State}}\t{{with .Provenance}}{{.ProducedAt}}{{end}}\t{{or .Reason (printf `%.100s` .Data)}}{{end}}{{end}}{{end}}"
	grantTable = "SUBJECT\tTYPE\tLEVEL\tISSUED BY\tLIVE" +
		"{{range .Grants}}\n{{.Subject}}\t{{.SubjectType}}\t{{.Level}}{{with .Panels}} {{.}}{{end}}\t{{.GrantedBy}}\t{{.Live}}{{end}}"
)

func pageCommands() builder {
	return group("page", "Manage pages, their panels, and who may use them", slices.Concat(definitionCommands(), dataCommands(), tokenedCommands(), filingCommands(), []builder{
		call(api.IssueGrant, "grant SLUG", "crafthost page grant budget --user ada@example.com --level write").
			without("subject_type", "subject").flags(subjectFlags).before(nameSubject).
			flags(func(command *cobra.Command) {
				command.Flags().Bool("share", false, "also make the document's latest version the one that readers see")
			}).by(grantAndShare).shows(grantTable),
		call(api.RevokeGrant, "revoke SLUG", "crafthost page revoke budget --user ada@example.com").
			without("subject_type", "subject", "panels").flags(subjectFlags).before(nameSubject).shows(grantTable),
		call(api.ListGrants, "grants SLUG", "crafthost page grants budget").shows(grantTable),
		call(api.GetPage, "get SLUG", "crafthost page get budget").shows(pageColumns + pageRow + panelTable),
		listCommand("page"), deleteCommand("page"), recoverPageCommand("page"), purgeCommand("page"),
		call(api.DraftKey, "draft-key @ID", "crafthost page draft-key @pg_3ktw… --file request.json").packet(),
		archiveCommand(api.ArchivePage, "archive"), archiveCommand(api.UnarchivePage, "unarchive"),
		call(api.TransferPages, "transfer SLUG", "crafthost page transfer depot --to crew/ops").says("Give a page a new owner").with("page").without("from").shows(pageTable),
	})...)
}

// grantAndShare tells whoever makes a reader that there is nothing to read yet.
func grantAndShare(v *invocation, in api.GrantChange) (access.Grants, error) {
	grants, err := request(v, api.IssueGrant, in)
	if err != nil {
		return grants, err
	}
	if v.flag("share") == "true" {
		_, err = request(v, api.Share, api.Sharing{OnVersion: api.OnVersion{OnPage: in.OnPage}})
		if err != nil {
			err = fmt.Errorf("the grant was issued, but no version was shared: %w", err)
		}
		return grants, err
	}
	if v.json || in.Level != access.LevelRead && in.Level != access.LevelComment {
		return grants, nil
	}
	// A page of panels has no status, and needs no version.
	if status, err := request(v, api.DocumentStatus, in.OnPage); err == nil && status.SharedVersion == 0 {
		fmt.Fprintln(os.Stderr, "No version is shared, so readers see nothing yet. Add --share, or run `crafthost doc share`.")
	}
	return grants, nil
}

func listCommand(parent string) builder {
	return call(api.ListPages, "list", "crafthost "+parent+" list --app sheet").without("uncounted").
		flags(acceptFieldNames).before(func(_ *invocation, in *page.Filter) error {
		in.Uncounted = true
		for i, owner := range in.Owner {
			if owner != "me" && !strings.Contains(owner, "/") {
				in.Owner[i] = "crew/" + owner
			}
		}
		return nil
	}).shows(pageTable)
}

func acceptFieldNames(command *cobra.Command) {
	aliases := map[string]string{"kind": "app", "query": "search"}
	command.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(aliases[name], name))
	})
}

// archiveCommand takes both steps of the review, unless its flags ask for one of them.
func archiveCommand(r route.Route[api.Archiving, page.Reviewed], use string) builder {
	return call(r, use+" SLUG", "crafthost page "+use+" depot").without("confirm").flags(yesFlag).
		by(func(v *invocation, in api.Archiving) (page.Reviewed, error) {
			if !in.DryRun && in.ReviewToken == "" {
				review, err := request(v, r, api.Archiving{OnPage: in.OnPage, Review: page.Review{Revision: in.Revision, DryRun: true}})
				if err != nil {
					return review, err
				}
				in.Revision, in.ReviewToken = review.Revision, review.ReviewToken
			}
			in.Confirm = !in.DryRun
			return request(v, r, in)
		}).
		shows("{{.Page}} {{if .DryRun}}would be{{else}}is{{end}} {{if .After.Archived}}archived{{else}}in the usual listings{{end}}." +
			"{{if .DryRun}} Confirm with --pages-version {{.Revision}} --review-token {{.ReviewToken}}{{end}}")
}

func deleteCommand(parent string) builder {
	return call(api.DeletePage, "delete SLUG", "crafthost "+parent+" delete budget --yes").confirmed("Delete this page?").
		shows("Deleted. `crafthost " + parent + " recover` brings it back within 30 days, " +
			"and `crafthost " + parent + " purge` frees its bytes at once.")
}

func recoverPageCommand(parent string) builder {
	return call(api.RecoverPage, "recover SLUG", "crafthost "+parent+" recover budget").shows("Recovered {{.Slug}}.")
}

func purgeCommand(parent string) builder {
	return call(api.PurgePage, "purge SLUG", "crafthost "+parent+" purge budget --yes").
		confirmed("Delete this page and its history for good?").
		shows("Deleted {{.Slug}} for good, freeing {{.FreedBytes}}.")
}

var subjectTypes = []string{access.SubjectUser, access.SubjectCrew, access.SubjectAgent}

func subjectFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.String(access.SubjectUser, "", "a member's `email`")
	flags.String(access.SubjectCrew, "", "a crew's `slug`")
	flags.String(access.SubjectAgent, "", "an agent's `slug`")
	flags.Bool("everyone", false, "the whole workspace")
	choices := append([]string{"everyone"}, subjectTypes...)
	command.MarkFlagsOneRequired(choices...)
	command.MarkFlagsMutuallyExclusive(choices...)
}

func nameSubject(v *invocation, in *api.GrantChange) error {
	v.nameSubject(&in.GrantRequest)
	return nil
}

// nameSubject names the workspace only when asked to, never because a name was left empty.
func (v *invocation) nameSubject(in *access.GrantRequest) {
	if v.flag("everyone") == "true" {
		in.SubjectType = access.SubjectWorkspace
	}
	for _, subjectType := range subjectTypes {
		if v.Flags().Changed(subjectType) {
			in.SubjectType, in.Subject = subjectType, v.flag(subjectType)
		}
	}
}
