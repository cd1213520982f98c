// Command craftpkg builds, checks and pins Crafthost packages.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/internal/usage"
)

func main() {
	out := &output{}
	if err := rootCommand(out).Execute(); err != nil {
		out.fail(err)
		os.Exit(1)
	}
}

func rootCommand(out *output) *cobra.Command {
	root := usage.Root(&cobra.Command{
		Use:     "craftpkg",
		Short:   "Build, check and pin Crafthost packages",
		Example: "  craftpkg build ./notes -o notes.craftpkg\n  craftpkg catalog add catalog.json notes.craftpkg",
	})
	root.PersistentFlags().BoolVar(&out.json, "json", false, "print the result as JSON")
	root.AddCommand(newCommand(out), updateCommand(out), devCommand(out), buildCommand(out), inspectCommand(out), verifyCommand(out), testCommand(out), catalogCommand(out))
	return root
}

// output prints for a person or, with --json, for a program.
type output struct{ json bool }

func (o *output) print(value any, text string) error {
	if !o.json {
		_, err := fmt.Print(text)
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func (o *output) fail(err error) {
	fmt.Fprintln(os.Stderr, "craftpkg:", err)
	problems, _ := errors.AsType[craftpkg.Problems](err)
	_ = o.print(struct {
		Error    string            `json:"error"`
		Problems craftpkg.Problems `json:"problems,omitempty"`
	}{err.Error(), problems}, "")
}
