// Command crafthost serves documents, and is the client of such a server.
package main

import (
	"context"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/internal/usage"
)

const (
	exitFailure  = 1
	exitConflict = 5
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	cli := &cli{}
	root := cli.root()
	offerFormatOptions(root, os.Args[1:])
	if err := root.ExecuteContext(ctx); err != nil {
		cli.fail(err)
		if refusal := problem.Of(err); refusal != nil && (refusal.Status == http.StatusConflict || refusal.Status == http.StatusGone) {
			os.Exit(exitConflict)
		}
		os.Exit(exitFailure)
	}
}

// cli holds the flags that every command takes.
type cli struct {
	data, server, workspace string
	json                    bool
	// quiet is set once standard output has carried a file.
	quiet bool
}

func (c *cli) root() *cobra.Command {
	root := usage.Root(&cobra.Command{
		Use:   "crafthost",
		Short: "A document host whose applications are pinned WebAssembly packages",
		Long: "A document host whose applications are pinned WebAssembly packages.\n\n" +
			"Commands find their server by CRAFTHOST_SERVER and CRAFTHOST_TOKEN or, on its own machine, by --data or CRAFTHOST_DATA.\n" +
			"They exit 5 on a conflict, and 1 on any other failure.",
		Example: "  crafthost serve --packages dist &\n  crafthost doc create budget --app sheet --from budget.csv",
		PersistentPreRun: func(*cobra.Command, []string) {
			if c.data == "" && c.server == "" {
				c.data = os.Getenv("CRAFTHOST_DATA")
			}
		},
	})
	flags := root.PersistentFlags()
	flags.StringVar(&c.data, "data", "", "the server's data `folder` (default \"data\")")
	flags.StringVar(&c.server, "server", os.Getenv("CRAFTHOST_SERVER"), "the server's `URL`, in place of CRAFTHOST_SERVER")
	flags.StringVar(&c.workspace, "workspace", os.Getenv("CRAFTHOST_WORKSPACE"), "the workspace's `slug` or id, in place of CRAFTHOST_WORKSPACE; not needed with only one")
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	for _, part := range c.commands() {
		root.AddCommand(part.build(c))
	}
	return root
}

func (c *cli) commands() []builder {
	return []builder{
		local(serveCommand), local(doctorCommand), local(convertCommand), local(mcpCommand), local(loginCommand), local(passwordCommand),
		applicationCommands(), docCommands(), pageCommands(), folderCommands(), craftCommands(), workbookCommands(),
		userCommands(), crewCommands(), agentCommands(), workspaceCommands(), tokenCommands(), quotaCommands(), auditCommands(),
		local(backupCommand), local(restoreHostCommand), holdCommands(),
		searchCommand(), indexCommands(),
		routineCommands(), inboxCommands(), whoAmICommand(), eventsCommand(), openAPICommand(),
	}
}

// builder is a command before it has the common flags.
type builder interface{ build(*cli) *cobra.Command }

// local is a command that is written out, because it is more than one request.
type local func(*cli) *cobra.Command

func (l local) build(c *cli) *cobra.Command { return l(c) }

func group(name, summary string, members ...builder) builder {
	return local(func(c *cli) *cobra.Command {
		var built []*cobra.Command
		for _, member := range members {
			built = append(built, member.build(c))
		}
		return usage.Group(name, summary, built...)
	})
}
