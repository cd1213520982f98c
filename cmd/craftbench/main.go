// Craftbench measures Crafthost side by side with its peers. Run it from the repository, after make build.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/cmd/craftbench/internal/bench"
	"github.com/crafthost/crafthost/cmd/craftbench/internal/floor"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := rootCommand().ExecuteContext(ctx)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "craftbench:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	var asJSON bool
	root := &cobra.Command{
		Use:   "craftbench [NAME…]",
		Short: "Measure Crafthost side by side with its peers",
		Long: "Measure Crafthost side by side with its peers. A ratio above 1 means that Crafthost is better.\n\n" +
			"The names, all of which run when none is given:\n  " + strings.Join(bench.Names(), "\n  "),
		Example: "  make build && go run ./cmd/craftbench --json guest-compute sheet-load",
		Args:    cobra.ArbitraryArgs, SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(command *cobra.Command, names []string) error {
			if !asJSON {
				return bench.Run(command.Context(), names, bench.Table(os.Stdout))
			}
			results := []bench.Result{}
			err := bench.Run(command.Context(), names, func(result bench.Result) { results = append(results, result) })
			return errors.Join(err, json.NewEncoder(os.Stdout).Encode(results))
		},
	}
	root.Flags().BoolVar(&asJSON, "json", false, "print only a JSON array of the results")
	root.AddCommand(&cobra.Command{
		Use: "survey [SCENE…]", Short: "Time features that have no peer, on both databases and at two sizes: " + strings.Join(bench.Scenes(), ", "),
		RunE: func(command *cobra.Command, names []string) error {
			return bench.Survey(command.Context(), names, os.Stdout)
		},
	})
	root.AddCommand(&cobra.Command{
		Use: "library sqlite|postgres", Short: "Time listings and searches of 1,000 and 100,000 documents",
		ValidArgs: []string{"sqlite", "postgres"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			return bench.LibraryGrowth(command.Context(), os.Stdout, args[0] == "postgres")
		},
	})
	root.AddCommand(&cobra.Command{
		Use: floor.Command + " DIR", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return floor.Serve(command.Context(), args[0], os.Stdout)
		},
	})
	return root
}
