package main

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/abi/craftpkg"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/internal/usage"
)

func (o *output) summary(verb, file string, pkg *craftpkg.Package) error {
	id, version := pkg.Manifest.ID, pkg.Manifest.Version
	return o.print(map[string]string{"id": id, "version": version, "pin": pkg.Pin, "file": file},
		fmt.Sprintf("%s %s: %s %s, pin %s\n", verb, file, id, version, pkg.Pin))
}

func buildCommand(out *output) *cobra.Command {
	var file string
	command := &cobra.Command{
		Use:     "build [DIR]",
		Short:   "Build the package that DIR/craftpkg.yaml describes",
		Example: "  craftpkg build ./notes -o notes.craftpkg",
		Args:    usage.Takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			// An interrupted build stops the compiler and removes its scratch folder.
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			pkg, err := craftpkgtool.Build(ctx, append(args, ".")[0])
			if err != nil {
				return err
			}
			file = cmp.Or(file, pkg.Manifest.ID+craftpkg.Extension)
			if err := craftpkgtool.WriteArchive(file, pkg); err != nil {
				return err
			}
			return out.summary("Built", file, pkg)
		},
	}
	command.Flags().StringVarP(&file, "output", "o", "", "write the package to `FILE` (default ID.craftpkg)")
	return command
}

func inspectCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Show a package's pin and what its manifest declares",
		Example: "  craftpkg inspect notes.craftpkg\n  craftpkg inspect notes.craftpkg --json | jq -r .pin",
		Args:    usage.Takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			pkg, err := craftpkg.ReadFile(args[0], nil)
			if err != nil {
				return err
			}
			return out.print(struct {
				Pin string `json:"pin"`
				*craftpkg.Manifest
			}{pkg.Pin, pkg.Manifest}, craftpkgtool.Describe(pkg))
		},
	}
}

func verifyCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use:   "verify FILE",
		Short: "Check a package's archive, manifest, schemas and module",
		Long: "Check a package's archive, manifest, schemas and module, without running it.\n" +
			"This shows that the package is well formed. Only a catalog makes a host trust it.",
		Example: "  craftpkg verify notes.craftpkg",
		Args:    usage.Takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			pkg, err := craftpkgtool.Verify(args[0])
			if err != nil {
				return err
			}
			return out.summary("Verified", args[0], pkg)
		},
	}
}
