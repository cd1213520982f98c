package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/craftpkg-tool/dev"
	"github.com/crafthost/crafthost/internal/usage"
)

func devCommand(out *output) *cobra.Command {
	var port uint16
	command := &cobra.Command{
		Use:   "dev [DIR]",
		Short: "Run a project in a throwaway host, and rebuild it when a file changes",
		Long: "Run a project in a throwaway host on this machine, and rebuild it when a file changes.\n" +
			"Open editors reload, and what the application prints or crashes on is shown here. Ctrl+C deletes the host's documents.",
		Example: "  craftpkg dev kanban",
		Args:    usage.Takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if out.json {
				return errors.New("dev prints as it goes, and has no result for --json")
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(port)})
			if err != nil {
				return fmt.Errorf("%w; choose another --port", err)
			}
			defer listener.Close()
			return dev.Run(ctx, append(args, ".")[0], listener, os.Stdout)
		},
	}
	command.Flags().Uint16Var(&port, "port", 0, "listen on this `PORT` of 127.0.0.1 (default: any free one)")
	return command
}
