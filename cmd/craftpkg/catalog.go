package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/crafthost/crafthost/catalog"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/internal/usage"
)

const passwordVariable = "CRAFTPKG_KEY_PASSWORD"

func catalogCommand(out *output) *cobra.Command {
	return usage.Group("catalog", "Keep the list of packages that a host trusts",
		catalogAddCommand(out), catalogCheckCommand(out), catalogDiffCommand(out), catalogRevokeCommand(out),
		catalogMirrorCommand(out), catalogKeygenCommand(out), catalogSignCommand(out))
}

func entryLines(lead string, entries []catalog.Entry) string {
	var text strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&text, "%s: %s %s, pin %s\n", lead, entry.Application, entry.Version, entry.Pin)
	}
	return text.String()
}

// signAgain is the reminder that follows a change to a signed catalog.
func signAgain(path string) string {
	if _, err := os.Stat(path + catalog.SignatureSuffix); err != nil {
		return ""
	}
	return "A host that checks signatures takes a change only after `craftpkg catalog sign`.\n"
}

func catalogAddCommand(out *output) *cobra.Command {
	var published string
	command := &cobra.Command{
		Use:   "add CATALOG FILE...",
		Short: "Verify packages and pin them in a catalog, which is created if it is missing",
		Example: "  craftpkg catalog add catalog.json notes.craftpkg\n" +
			"  craftpkg catalog add catalog.json dist/*.craftpkg --url https://example.com/releases/1.0.0",
		Args: usage.Takes(2, usage.Many),
		RunE: func(_ *cobra.Command, args []string) error {
			entries, err := craftpkgtool.AddToCatalog(args[0], args[1:], published)
			if err != nil {
				return err
			}
			return out.print(entries, entryLines("Pinned in "+args[0], entries)+signAgain(args[0]))
		},
	}
	command.Flags().StringVar(&published, "url", "", "the `ADDRESS` of the folder where the files are published")
	return command
}

func catalogCheckCommand(out *output) *cobra.Command {
	var keys []string
	command := &cobra.Command{
		Use:     "check CATALOG [FILE|DIR]...",
		Short:   "Fail unless the catalog pins these packages, or fresh builds of these projects",
		Example: "  craftpkg catalog check catalog.json dist/*.craftpkg\n  craftpkg catalog check catalog.json ./notes --key release.pub",
		Args:    usage.Takes(1, usage.Many),
		RunE: func(command *cobra.Command, args []string) error {
			entries, err := craftpkgtool.CheckCatalog(command.Context(), args[0], keys, args[1:])
			if err != nil {
				return err
			}
			if len(entries) == 0 {
				return out.print(entries, args[0]+" is sound. No package was compared with it.\n")
			}
			return out.print(entries, entryLines("Matches "+args[0], entries))
		},
	}
	command.Flags().StringArrayVar(&keys, "key", nil, "also require a signature by this public `KEY`, or the one in this file; may be repeated")
	return command
}

func catalogDiffCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Show the pins, versions, capabilities and budgets that changed between two catalogs",
		Example: "  craftpkg catalog diff released.json catalog.json",
		Args:    usage.Takes(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			older, err := catalog.ReadFile(args[0])
			if err != nil {
				return err
			}
			newer, err := catalog.ReadFile(args[1])
			if err != nil {
				return err
			}
			changes := craftpkgtool.DiffCatalogs(older, newer)
			var text strings.Builder
			for _, change := range changes {
				fmt.Fprintf(&text, "%s, pin %s\n", strings.TrimSpace(change.Kind+" "+change.Application+" "+change.Version), change.Pin)
				for _, detail := range change.Details {
					fmt.Fprintf(&text, "  %s\n", detail)
				}
			}
			return out.print(changes, text.String())
		},
	}
}

func catalogRevokeCommand(out *output) *cobra.Command {
	var reason string
	command := &cobra.Command{
		Use:     "revoke CATALOG PIN...",
		Short:   "Stop hosts from running a pin, except to upgrade or export its documents",
		Example: "  craftpkg catalog revoke catalog.json 9f2c41d07ab3 --reason 'loses comments on save'",
		Args:    usage.Takes(2, usage.Many),
		RunE: func(_ *cobra.Command, args []string) error {
			revocations, err := craftpkgtool.RevokeInCatalog(args[0], args[1:], reason)
			if err != nil {
				return err
			}
			var text strings.Builder
			for _, revocation := range revocations {
				fmt.Fprintf(&text, "Revoked in %s: pin %s\n", args[0], revocation.Pin)
			}
			return out.print(revocations, text.String()+signAgain(args[0]))
		},
	}
	command.Flags().StringVar(&reason, "reason", "", "the `TEXT` that people see when a host refuses the pin")
	return command
}

func catalogMirrorCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use:   "mirror CATALOG DIR [FILE...]",
		Short: "Fill a folder with a catalog's packages, for any static server to serve",
		Long: "Fill a folder with a catalog's packages, for any static server to serve.\n" +
			"Each comes from the files named, or with none from those beside the catalog, and otherwise from its address.",
		Example: "  craftpkg catalog mirror catalog.json public/",
		Args:    usage.Takes(2, usage.Many),
		RunE: func(command *cobra.Command, args []string) error {
			entries, err := craftpkgtool.Mirror{Catalog: args[0], Folder: args[1], Archives: args[2:], Progress: downloadBar}.Fill(command.Context())
			if err != nil {
				return err
			}
			return out.print(entries, entryLines("Mirrored in "+args[1], entries))
		},
	}
}

func downloadBar(entry catalog.Entry) func(received, total int64) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	var bar *progressbar.ProgressBar
	return func(received, total int64) {
		if bar == nil {
			bar = progressbar.DefaultBytes(total, entry.Application+" "+entry.Version)
		}
		_ = bar.Set64(received)
	}
}

func catalogKeygenCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use:     "keygen NAME",
		Short:   "Make a minisign key pair, NAME.key and NAME.pub",
		Long:    "Make a minisign key pair, NAME.key and NAME.pub.\nThe secret key is encrypted if " + passwordVariable + " is set.",
		Example: "  craftpkg catalog keygen release",
		Args:    usage.Takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := craftpkgtool.GenerateKey(args[0], os.Getenv(passwordVariable))
			if err != nil {
				return err
			}
			return out.print(map[string]string{"public_key": key}, fmt.Sprintf("Keep %[1]s.key secret. The public key, also in %[1]s.pub, is %[2]s\n", args[0], key))
		},
	}
}

func catalogSignCommand(out *output) *cobra.Command {
	var keyFile string
	command := &cobra.Command{
		Use:     "sign CATALOG --key FILE",
		Short:   "Sign a catalog with a minisign key, as CATALOG.minisig",
		Long:    "Sign a catalog with a minisign key, as CATALOG.minisig.\nAn encrypted key's password is read from " + passwordVariable + ", or asked for.",
		Example: "  craftpkg catalog sign catalog.json --key release.key",
		Args:    usage.Takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := craftpkgtool.SignCatalog(args[0], keyFile, keyPassword)
			if err != nil {
				return err
			}
			signature := args[0] + catalog.SignatureSuffix
			return out.print(map[string]string{"signature": signature, "public_key": key},
				fmt.Sprintf("Wrote %s. To require it: crafthost serve --catalog %s --catalog-key %s\n", signature, args[0], key))
		},
	}
	command.Flags().StringVar(&keyFile, "key", "", "the `FILE` of the secret key")
	_ = command.MarkFlagRequired("key") // It fails only for a flag that does not exist.
	return command
}

func keyPassword() (string, error) {
	if password, given := os.LookupEnv(passwordVariable); given {
		return password, nil
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return "", fmt.Errorf("it is encrypted; put its password in %s", passwordVariable)
	}
	fmt.Fprint(os.Stderr, "Password: ")
	defer fmt.Fprintln(os.Stderr)
	password, err := term.ReadPassword(int(os.Stdin.Fd()))
	return string(password), err
}
