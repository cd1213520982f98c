package main

import (
	"errors"

	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/library/folder"
	"github.com/crafthost/crafthost/host/library/page"
)

const (
	folderColumns    = "SLUG\tNAME\tIN\tOWNER\tID"
	folderRow        = "\n{{.Slug}}\t{{.Name}}\t{{.Parent}}\t{{.OwnerName}}\t{{.ID}}"
	folderGrantTable = "SUBJECT\tTYPE\tLEVEL\tFROM\tISSUED BY{{range .Grants}}\n{{.Subject}}\t{{.SubjectType}}\t{{.Level}}\t" +
		"{{if .From}}{{.From.Slug}}{{else if .Inherited}}a folder above{{else}}this folder{{end}}\t{{.GrantedBy}}{{end}}"

	originText = "{{.Kind}}{{with .Folder}} {{.Slug}}{{end}}{{with .Level}}: {{.}}{{end}}{{with .Through}} through {{.}}{{end}}"
	accessRows = "WHO\tFROM\tMAY{{range $who := .Subjects}}{{range .Sources}}\n{{$who.Email}}\t" + originText +
		"\t{{list .Permissions}}{{end}}{{end}}" +
		"{{if not .Inherits}}\n{{.Page}} does not inherit the grants of folders.{{end}}"

	shiftLines = "{{range .Changes}}{{if .Gains}}\n  {{.Email}} gains {{list .Gains}}{{end}}" +
		"{{if .Loses}}\n  {{.Email}} loses {{if .After}}{{list .Loses}}{{else}}all access{{end}}{{end}}{{end}}"
	movesLine = "{{if not .Changed}}is already in{{else if $.DryRun}}would move to{{else}}has moved to{{end}}"
	tokenLine = "{{with .ReviewToken}}\nReview token: {{.}}{{end}}"
	filedText = "{{range $i, $_ := .Pages}}{{if $i}}\n{{end}}{{.Page}} " + movesLine + " {{$.Folder}}." + shiftLines +
		"{{with .Withheld}}\n  Others whose access changes: {{.}}{{else}}" +
		"{{if not .Changes}} Nobody's access changes.{{end}}{{end}}{{end}}" + tokenLine
	movedText = "{{.Folder}} " + movesLine + " {{.Parent}}.{{if not .Changes}} Nobody's access changes.{{end}}" +
		shiftLines + tokenLine
)

func folderCommands() builder {
	subject := func(v *invocation, in *api.FolderGrantChange) error {
		v.nameSubject(&in.GrantRequest)
		return nil
	}
	return group("folder", "Keep pages in folders, which pass their grants down",
		call(api.CreateFolder, "create SLUG", "crafthost folder create invoices --parent finance").with("slug").
			shows("Created the folder {{.Slug}} ({{.ID}})."),
		call(api.ListFolders, "list", "crafthost folder list").shows(folderColumns+"{{range .}}"+folderRow+"{{end}}"),
		call(api.GetFolder, "get SLUG", "crafthost folder get finance").
			shows(folderColumns+"\tPAGES"+folderRow+"\t{{.PageCount}}"),
		renameFolderCommand(),
		call(api.MoveFolder, "move SLUG", "crafthost folder move invoices --parent archive --yes").
			without("confirm").flags(yesFlag).
			by(func(v *invocation, in api.FolderMove) (folder.Moved, error) {
				token := func(review folder.Moved) string { return review.ReviewToken }
				return reviewMove(v, api.MoveFolder, &in, &in.Confirmation, movedText, token)
			}).shows(movedText),
		call(api.TransferFolder, "transfer SLUG", "crafthost folder transfer finance --to crew/accounts").
			shows(folderColumns+folderRow),
		call(api.DeleteFolder, "delete SLUG", "crafthost folder delete invoices").flags(yesFlag).shows("Deleted."),
		call(api.IssueFolderGrant, "grant SLUG", "crafthost folder grant finance --user ada@example.com --level write").
			without("subject_type", "subject", "panels").flags(subjectFlags).before(subject).shows(folderGrantTable),
		call(api.RevokeFolderGrant, "revoke SLUG", "crafthost folder revoke finance --user ada@example.com").
			without("subject_type", "subject", "panels").flags(subjectFlags).before(subject).shows(folderGrantTable),
		call(api.ListFolderGrants, "grants SLUG", "crafthost folder grants finance").shows(folderGrantTable),
	)
}

func renameFolderCommand() builder {
	return call(api.RenameFolder, "rename SLUG [NAME]", "crafthost folder rename finance 'Finance and tax'").with("name").
		flags(textFlag("name", "the new `name`, when it is not an argument")).
		before(func(v *invocation, in *api.FolderRenaming) error {
			if in.Name == "" {
				in.Name = v.flag("name")
			}
			if in.Name == "" {
				return errors.New("give the folder's new name after its slug")
			}
			return nil
		}).shows(folderColumns + folderRow)
}

// filingCommands are those of a page's place among the folders.
func filingCommands() []builder {
	return []builder{
		call(api.MovePages, "move SLUG", "crafthost page move budget,forecast --folder finance --yes").
			with("pages").without("confirm").flags(yesFlag).
			by(func(v *invocation, in page.Filing) (page.Filed, error) {
				token := func(review page.Filed) string { return review.ReviewToken }
				return reviewMove(v, api.MovePages, &in, &in.Confirmation, filedText, token)
			}).shows(filedText),
		call(api.PageAccess, "access SLUG", "crafthost page access budget").shows(accessRows),
		call(api.SetInheritance, "inherit SLUG true|false", "crafthost page inherit salaries false").
			with("inherits").shows(accessRows),
	}
}

// reviewMove takes both steps of a move, and asks in between, unless its flags ask for one of them.
// The step is a part of the input.
func reviewMove[In, Out any](
	v *invocation, r route.Route[In, Out], in *In, step *page.Confirmation, text string, token func(Out) string,
) (Out, error) {
	if step.DryRun {
		return request(v, r, *in)
	}
	if step.ReviewToken == "" {
		step.DryRun = true
		review, err := request(v, r, *in)
		if err == nil && v.flag("yes") != "true" && !v.json {
			err = printTemplate(review, text)
		}
		if err == nil {
			err = v.confirm("Make this move?")
		}
		if err != nil {
			return review, err
		}
		step.DryRun, step.ReviewToken = false, token(review)
	}
	step.Confirm = true
	return request(v, r, *in)
}
