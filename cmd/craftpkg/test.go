package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/abi/craftpkg"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/craftpkg-tool/conformance"
	"github.com/crafthost/crafthost/internal/usage"
)

func testCommand(out *output) *cobra.Command {
	var options conformance.Options
	var from string
	command := &cobra.Command{
		Use:   "test [DIR | FILE]",
		Short: "Check that a project or a package keeps the promises of the ABI",
		Long: "Run a project or a package in the host's sandbox, on its examples and on commands generated\n" +
			"from its schemas. Each failure names its check, and gives the commands that lead to it.",
		Example: "  craftpkg test ./notes\n  craftpkg test notes.craftpkg --from notes-1.0.0.craftpkg",
		Args:    usage.Takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if options.Commands < 1 {
				return errors.New("--commands must be at least 1")
			}
			pkg, err := packageUnderTest(command.Context(), append(args, ".")[0])
			if err == nil && from != "" {
				options.From, err = packageUnderTest(command.Context(), from)
			}
			if err != nil {
				return err
			}
			// Without a cache folder, each run compiles.
			if cache, err := os.UserCacheDir(); err == nil {
				options.CacheDir = filepath.Join(cache, "crafthost")
			}
			report, err := conformance.Run(pkg, options)
			if err != nil {
				return err
			}
			if err := out.print(report, report.String()); err != nil || report.Passed {
				return err
			}
			// The report is the one JSON value, so the error is only for a person.
			out.json = false
			return fmt.Errorf("%s %s fails: %s", report.Application, report.Version, strings.Join(report.Failed(), ", "))
		},
	}
	command.Flags().StringVar(&from, "from", "", "also check that the documents of this older `PACKAGE` open")
	command.Flags().Uint64Var(&options.Seed, "seed", 1, "the `NUMBER` that picks the generated commands")
	command.Flags().IntVar(&options.Commands, "commands", conformance.DefaultCommands, "generate this `NUMBER` of commands, and of panel payloads")
	return command
}

// packageUnderTest builds a folder's engine, or reads a file.
func packageUnderTest(ctx context.Context, path string) (*craftpkg.Package, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return craftpkgtool.Verify(path)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return craftpkgtool.BuildEngine(ctx, path)
}
