// This application is a board of cards in columns.
package main

import "github.com/crafthost/crafthost/abi/guest"

func init() { guest.Register(guest.Application{Open: open, Import: importText}) }

// The host calls the module's exports, and never main.
func main() {}

// The SDK finds the optional calls by these interfaces, so let the compiler check them.
var (
	_ guest.Exporter   = (*board)(nil)
	_ guest.Renderer   = (*board)(nil)
	_ guest.Differ     = (*board)(nil)
	_ guest.Rebaser    = (*board)(nil)
	_ guest.Searchable = (*board)(nil)
)
