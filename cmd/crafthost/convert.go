package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/application/convert"
	"github.com/crafthost/crafthost/internal/usage"
)

func convertCommand(c *cli) *cobra.Command {
	var engines engineFlags
	var job convert.Job
	command := &cobra.Command{
		Use: "convert IN OUT", Short: "Convert a file by the extensions of the two names, with no server",
		Example: "  crafthost convert budget.csv budget.xlsx", Args: usage.Takes(2, 2), Annotations: map[string]string{},
		RunE: func(command *cobra.Command, args []string) (err error) {
			job.InName, job.OutName, job.Options = args[0], args[1], (&invocation{Command: command}).formatOptions()
			if err := engines.equip(&job); err != nil {
				return err
			}
			if job.Content, err = readFile(job.InName, abi.MaxFileBytes); err != nil {
				return err
			}
			activity := showActivity("Converting")
			job.OnProgress = activity.report
			result, err := job.Run()
			activity.stop()
			if err != nil {
				return err
			}
			if err := c.writeOutput(job.OutName, result.Content, result.Notes); err != nil {
				return err
			}
			return c.print(result, "{{if .Notes}}Converted, with these notes:{{end}}"+noteLines)
		},
	}
	engines.addTo(command)
	takesFormatOptions(command)
	command.Flags().StringArrayVar(&job.Folders, "packages", nil, "look for packages in this `folder`, and not beside the executable")
	return command
}

func (e *engineFlags) equip(job *convert.Job) (err error) {
	job.Sandbox = e.sandbox
	// Without a cache folder, each run compiles.
	if cache, err := os.UserCacheDir(); err == nil {
		job.Sandbox.CacheDir = filepath.Join(cache, "crafthost")
	}
	if job.Trust, err = e.trust(); err == nil && job.Folders == nil {
		job.Folders, err = application.ShippedFolders()
	}
	return err
}
