package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/internal/usage"
)

const (
	receiptLine = "{{if .Unchanged}}Nothing changed; the document is still at{{else}}Saved as{{end}} version {{.Version}}." + noteLines +
		"{{with .Rebased}}\nRebased: {{printf `%.2000s` .}}{{end}}{{with .Result}}\nResult: {{printf `%s` .}}{{end}}"
	wroteLine   = "Wrote {{.Name}}{{with .Version}} from version {{.}}{{end}}." + noteLines
	versionRows = "VERSION\tKIND\tBY\tAT\tPIN\tNOTES{{range .Versions}}\n{{.Version}}\t{{.Kind}}\t{{.ActorLabel}}\t{{.CreatedAt}}\t{{short .EnginePin}}\t" +
		"{{with .RestoredFrom}}from {{.}} {{end}}{{if .Shared}}shared{{end}}{{end}}{{with .NextBefore}}\nOlder versions: --before {{.}}{{end}}"
)

func docCommands() builder {
	return group("doc", "Create, edit, export and look after documents",
		call(api.CreateDocument, "create SLUG", "crafthost doc create budget --app sheet --from budget.csv").with("slug").without("fileName").
			flags(textFlag("from", "start from this `file`, and not from a blank document")).flags(takesFormatOptions).
			before(func(v *invocation, in *api.NewDocument) (err error) {
				if in.Options = v.formatOptions(); v.Flags().Changed("from") {
					in.Upload, err = v.upload(v.flag("from"))
					return err
				}
				for name := range in.Options {
					err = usage.FlagError(v.Command, fmt.Errorf("unknown flag: --%s", name))
				}
				return err
			}).shows("Created {{.Slug}} ({{.ID}}) at version {{.Version}}."+noteLines),
		applyCommand(), queryCommand(), exportCommand(),
		call(api.Replace, "import SLUG FILE", "crafthost doc import budget revised.xlsx").without("fileName").flags(takesFormatOptions).
			before(func(v *invocation, in *api.Replacement) (err error) {
				in.Upload, err = v.upload(v.args[0])
				return err
			}).shows(receiptLine),
		download(api.Original, "original SLUG OUT", "crafthost doc original budget upload.xlsx"),
		listCommand("doc"),
		call(api.DocumentStatus, "status SLUG", "crafthost doc status budget").
			shows("Version {{.Version}} on the pin {{short .EnginePin}}{{with .SharedVersion}}; version {{.}} is shared{{end}}{{if .SharesConcealed}}, with what is concealed{{end}}. It uses {{.Quota.UsedBytes}} of {{.Quota.LimitBytes}}."),
		call(api.History, "history SLUG", "crafthost doc history budget").shows(versionRows),
		restoreCommand(),
		call(api.View, "view SLUG", "crafthost doc view budget --version 3 > budget.html").shows("{{.HTML}}"),
		call(api.Text, "text SLUG", "crafthost doc text budget").
			shows("ADDRESS\tTEXT{{range .Passages}}\n{{printf `%q` .Address}}\t{{printf `%q` .Text}}{{end}}"+
				"{{with .Next}}\nFor more, add --version {{$.Version}} --from {{printf `%q` .}}{{end}}"),
		call(api.Diff, "diff SLUG", "crafthost doc diff budget --from 3 > changes.html").shows("{{.HTML}}"),
		call(api.Share, "share SLUG", "crafthost doc share budget --version 3").
			shows("Version {{.Version}} is what readers see. `crafthost page grant` chooses who they are."),
		call(api.Unshare, "unshare SLUG", "crafthost doc unshare budget").shows("No version is shared."),
		call(api.ViewShared, "preview SLUG", "crafthost doc preview budget > shared.html").shows("{{.HTML}}"),
		call(api.VerifyDocument, "verify SLUG", "crafthost doc verify budget").shows("{{if .OK}}The history replays to version {{.Head}} and matches its hashes "+
			"(revisions: {{.Revisions}}, checkpoints: {{.Checkpoints}}, blobs: {{.Blobs}}).{{else}}The history is damaged:{{end}}"+faultLines),
		local(upgradeCommand), pendingCommand(), compactCommand(),
		call(api.TransferPages, "transfer [SLUG]", "crafthost doc transfer --from ada@example.com --to grace@example.com").with("page").shows(pageTable),
		deleteCommand("doc"),
		recoverPageCommand("doc"), purgeCommand("doc"),
		group("blob", "Upload and download pictures and other parts",
			call(api.AddBlob, "add SLUG FILE", "crafthost doc blob add report chart.png").
				before(func(v *invocation, in *api.NewBlob) error {
					content, err := readFile(v.args[0], abi.MaxBlobBytes)
					in.Body = bytes.NewReader(content)
					return err
				}).shows("{{.Hash}}"),
			download(api.GetBlob, "get SLUG HASH OUT", "crafthost doc blob get report 9f2c… chart.png"),
			download(api.GetSharedBlob, "get-shared SLUG HASH OUT", "crafthost doc blob get-shared report 9f2c… chart.png"),
		),
	)
}

func (v *invocation) upload(path string) (api.Upload, error) {
	content, err := readFile(path, abi.MaxFileBytes)
	return api.Upload{Body: bytes.NewReader(content), FileName: filepath.Base(path), Options: v.formatOptions()}, err
}

func applyCommand() builder {
	return call(api.Edit, "apply SLUG", `echo '[{"kind":"cell.set","sheet":"Sheet1","cell":"B2","input":"42"}]' | crafthost doc apply budget --file -`).
		flags(fileFlag("the commands")).flags(admissionFlag).
		before(func(v *invocation, in *api.Commands) (err error) {
			in.AttemptID = cmp.Or(in.AttemptID, rand.Text())
			in.Commands, err = readJSON(v.flag("file"))
			return err
		}).
		by(func(v *invocation, in api.Commands) (document.Receipt, error) {
			receipt, err := request(v, api.Edit, in)
			if err != nil && problem.Of(err) == nil || problem.Is(err, "outcome_unknown") {
				err = fmt.Errorf("%w\nthe edit may have been saved; to apply it exactly once, run this again with --attempt %s", err, in.AttemptID)
			}
			return receipt, err
		}).shows(receiptLine)
}

func queryCommand() builder {
	return call(api.Query, "query SLUG [QUERY]", `crafthost doc query budget '{"kind":"cell.get","sheet":"Sheet1","cell":"B2"}'`).
		flags(func(command *cobra.Command) {
			command.Flags().StringP("file", "f", "-", "the `file` with the query, when it is not an argument")
		}).
		before(func(v *invocation, in *api.Question) (err error) {
			if len(v.args) == 0 {
				in.Query, err = readJSON(v.flag("file"))
				return err
			}
			in.Query = []byte(v.args[0])
			return checkJSON("the query", in.Query)
		}).shows("{{printf `%s` .Result}}")
}

func exportCommand() builder {
	return download(api.Export, "export SLUG OUT", "crafthost doc export budget budget.xlsx").without("fileName").
		flags(textFlag("format", "the format's `extension`, when OUT does not end in it, or is - for standard output")).flags(takesFormatOptions).
		before(func(v *invocation, in *api.Exporting) error {
			in.FileName, in.Options = filepath.Base(v.args[0]), v.formatOptions()
			if format := v.flag("format"); format != "" {
				in.FileName += "." + format
			}
			return nil
		})
}

// download writes the file that a route answers with to the command's last argument.
func download[In any](r route.Route[In, document.File], use, example string) *remote[In, document.File] {
	return call(r, use, example).by(func(v *invocation, in In) (document.File, error) {
		file, err := request(v, r, in)
		if err == nil {
			err = v.writeOutput(v.args[0], file.Bytes, file.Notes)
		}
		file.Name, file.Bytes = v.args[0], nil
		return file, err
	}).shows(wroteLine)
}

func restoreCommand() builder {
	return call(api.Restore, "restore SLUG [VERSION]", "crafthost doc restore budget 3").with("version").
		flags(textFlag("version", "the `version` to bring back, when it is not an argument")).
		before(func(v *invocation, in *api.Restoring) error {
			if in.Version == 0 && in.Version.UnmarshalText([]byte(v.flag("version"))) != nil {
				return errors.New("name the version to bring back by its number; `crafthost doc history` lists them")
			}
			return nil
		}).shows(receiptLine)
}
