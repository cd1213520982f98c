package main

import (
	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/workbook"
)

// These commands are the editors' protocols one request at a time, so they print the server's JSON.

func craftCommands() builder {
	return group("craft", "Start agents' tasks, review their proposals, and speak the editor protocol",
		call(api.Admit, "admit SLUG", "export CRAFTHOST_ADMISSION=$(crafthost craft admit report | jq -r .session_token)"),
		call(api.Availability, "availability SLUG", "crafthost craft availability report"),
		call(api.Reach, "reach SLUG", "crafthost craft reach report"),
		call(api.Reauthorize, "reauthorize SLUG", "crafthost craft reauthorize report"),
		call(api.Initialize, "initialize SLUG", "crafthost craft initialize report --app word").
			flags(textFlag("file", "the `file` with its native bytes; a blank document when left out")).
			before(func(v *invocation, in *api.Initialization) (err error) {
				if v.Flags().Changed("file") {
					in.Bytes, err = readFile(v.flag("file"), abi.MaxNativeBytes)
				}
				return err
			}),
		group("lease", "Hold and pass on the exclusive lease",
			call(api.AcquireLease, "acquire SLUG", "crafthost craft lease acquire report"),
			call(api.LeaseStatus, "status SLUG", "crafthost craft lease status report"),
			call(api.RenewLease, "renew SLUG", "crafthost craft lease renew report --generation 1"),
			call(api.ReleaseLease, "release SLUG", "crafthost craft lease release report --generation 1"),
			call(api.RequestHandoff, "request-handoff SLUG", "crafthost craft lease request-handoff report"),
			call(api.Handoff, "handoff SLUG", "crafthost craft lease handoff report --generation 1 --request hr_3ktw…"),
		),
		call(api.DocumentEvents, "events SLUG", "crafthost craft events report"),
		call(api.Appear, "presence SLUG", "crafthost craft presence budget --address 'Sheet1!B2' --version 3"),
		call(api.GetEditor, "editor SLUG", "crafthost craft editor report --version 3"),
		call(api.ReadDocument, "read SLUG", "crafthost craft read report"),
		call(api.Save, "save SLUG", "crafthost craft save report --file save.json").packet(),
		call(api.ImportSnapshot, "import SLUG", "crafthost craft import report --file save.json").packet(),
		call(api.Reconcile, "reconcile SLUG", "crafthost craft reconcile report --file save.json").packet(),
		call(api.RestoreBound, "restore SLUG", "crafthost craft restore report --file target.json").packet(),
		call(api.ShareBound, "share SLUG", "crafthost craft share report --file target.json").packet(),
		call(api.ListVersions, "versions SLUG", "crafthost craft versions report"),
		call(api.ReadVersion, "version SLUG VERSION", "crafthost craft version report 3"),
		call(api.Preview, "preview SLUG", "crafthost craft preview report"),
		call(api.ListCommits, "commits SLUG", "crafthost craft commits report --since 3"),
		call(api.GetAttempt, "attempt SLUG ID", "crafthost craft attempt report nightly-2027-01-31"),
		taskCommands(), proposalCommands(),
		group("session", "Open and close shared editor sessions, for `doc apply --session`",
			call(api.OpenSession, "open SLUG", "crafthost craft session open report"),
			call(api.CloseSession, "close SLUG SESSION", "crafthost craft session close report ws_3ktw…"),
		),
	)
}

func workbookCommands() builder {
	return group("workbook", "Speak the live-editing protocol of workbooks",
		call(workbook.Create, "create SLUG", "crafthost workbook create budget --name Budget").with("slug"),
		call(workbook.Import, "import SLUG", "crafthost workbook import budget --file import.json").packet(),
		call(workbook.Read, "read SLUG", "crafthost workbook read budget"),
		call(workbook.Edit, "edit SLUG", "crafthost workbook edit budget --file edit.json").packet(),
		call(workbook.ListCommits, "commits SLUG", "crafthost workbook commits budget --since 41"),
		call(workbook.GetStatus, "status SLUG MUTATION", "crafthost workbook status budget import-1"),
		call(workbook.Share, "share SLUG", "crafthost workbook share budget --editor ada@example.com"),
		group("session", "Open and close editor sessions",
			call(workbook.OpenSession, "open SLUG", "crafthost workbook session open budget"),
			call(workbook.CloseSession, "close SLUG SESSION", "crafthost workbook session close budget ws_3ktw…"),
		),
	)
}
