// Package usage gives crafthost and craftpkg one way to answer a mistyped command line.
package usage

import (
	"cmp"
	"fmt"
	"math"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// Many stands for any number of arguments.
const Many = math.MaxInt

// release is set with the linker's -X flag. Without it, the version is the one that Go recorded.
var release string

// Root gives a program its --version, and leaves the printing of errors to it.
func Root(root *cobra.Command) *cobra.Command {
	root.SilenceUsage, root.SilenceErrors = true, true
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = cmp.Or(release, build.Main.Version)
	}
	root.SetFlagErrorFunc(FlagError)
	return root
}

// FlagError points from a wrong flag to the list of right ones.
func FlagError(command *cobra.Command, err error) error {
	// The flags after a mistyped command are unknown too, and must not hide it.
	if args := command.Flags().Args(); command.HasSubCommands() && len(args) > 0 {
		return unknownMember(command, args)
	}
	return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
}

// Group is a command that only holds others. Its example is its first member's.
func Group(name, summary string, members ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: name, Short: summary, Example: members[0].Example,
		// Without these, cobra answers a mistyped member with help and success.
		Args: unknownMember,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	group.AddCommand(members...)
	return group
}

func unknownMember(group *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, member := range group.Commands() {
		names = append(names, member.Name())
	}
	return fmt.Errorf("unknown command %q for %q; it has %s", args[0], group.CommandPath(), strings.Join(names, ", "))
}

// Takes shows an example when the number of arguments is wrong, or a required flag is missing.
func Takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s\nfor example:\n%s", command.UseLine(), command.Example)
		}
		if err := command.ValidateRequiredFlags(); err != nil {
			return fmt.Errorf("%w\nfor example:\n%s", err, command.Example)
		}
		return nil
	}
}
