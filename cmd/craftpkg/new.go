package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/craftpkg-tool/scaffold"
	"github.com/crafthost/crafthost/internal/usage"
)

func newCommand(out *output) *cobra.Command {
	var template string
	command := &cobra.Command{
		Use:     "new DIR",
		Short:   "Write a working project, whose id is the folder's name",
		Example: "  craftpkg new kanban\n  craftpkg new gauge --template panel",
		Args:    usage.Takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			project, err := scaffold.New(args[0], template)
			if err != nil {
				return err
			}
			text := fmt.Sprintf("Wrote %s from the %s template. In %s, run:\n", project.ID, template, args[0])
			if project.Prepare != "" {
				text += "  " + project.Prepare + "\n"
			}
			return out.print(project, text+"  craftpkg dev\n")
		},
	}
	command.Flags().StringVar(&template, "template", scaffold.DefaultTemplate, "the `NAME` of a template: "+strings.Join(scaffold.Templates(), ", "))
	return command
}

func updateCommand(out *output) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:     "update [DIR]",
		Short:   "Replace the SDK in DIR/sdk with this release's",
		Example: "  craftpkg update kanban",
		Args:    usage.Takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			changed, err := scaffold.Update(append(args, ".")[0], force)
			if err != nil {
				return err
			}
			text := "The SDK is up to date.\n"
			if len(changed) > 0 {
				text = "Updated " + strings.Join(changed, "\nUpdated ") + "\n"
			}
			return out.print(map[string][]string{"changed": append([]string{}, changed...)}, text)
		},
	}
	command.Flags().BoolVar(&force, "force", false, "discard your own changes to the SDK's files")
	return command
}
