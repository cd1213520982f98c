package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/internal/usage"
)

// routeAnnotation lists the ids of the routes that a command calls.
const routeAnnotation = "routes"

// remote is a command that performs one route. Its arguments fill the route's
// path and then the fields named by with; the other fields become flags.
type remote[In, Out any] struct {
	route        route.Route[In, Out]
	use, example string
	summary      string
	positional   []string
	hidden       []string
	// template shows the answer to a person. Without one, they see its JSON.
	template string
	setUps   []func(*cobra.Command)
	befores  []func(*invocation, *In) error
	perform  func(*invocation, In) (Out, error)
}

// invocation is one run of a command.
type invocation struct {
	*cli
	*cobra.Command
	// args are those that no field took.
	args   []string
	client *client.Client
}

func call[In, Out any](r route.Route[In, Out], use, example string) *remote[In, Out] {
	return &remote[In, Out]{route: r, use: use, example: example, summary: r.Summary}
}

func (r *remote[In, Out]) with(fields ...string) *remote[In, Out] { r.positional = fields; return r }

func (r *remote[In, Out]) without(fields ...string) *remote[In, Out] {
	r.hidden = append(r.hidden, fields...)
	return r
}

func (r *remote[In, Out]) says(summary string) *remote[In, Out] { r.summary = summary; return r }

func (r *remote[In, Out]) shows(template string) *remote[In, Out] { r.template = template; return r }

func (r *remote[In, Out]) flags(setUp func(*cobra.Command)) *remote[In, Out] {
	r.setUps = append(r.setUps, setUp)
	return r
}

// before completes the input once the arguments and flags are in it.
func (r *remote[In, Out]) before(complete func(*invocation, *In) error) *remote[In, Out] {
	r.befores = append(r.befores, complete)
	return r
}

// by replaces the plain request.
func (r *remote[In, Out]) by(perform func(*invocation, In) (Out, error)) *remote[In, Out] {
	r.perform = perform
	return r
}

// packet takes the whole body from --file.
func (r *remote[In, Out]) packet() *remote[In, Out] {
	for _, field := range r.route.Fields {
		r.hidden = append(r.hidden, field.Name)
	}
	return r.flags(fileFlag("the request's JSON")).before(func(v *invocation, in *In) error {
		content, err := readJSON(v.flag("file"))
		if err != nil {
			return err
		}
		return r.route.DecodeJSON(in, content)
	})
}

// confirmed asks before doing something that cannot be taken back at once.
func (r *remote[In, Out]) confirmed(question string) *remote[In, Out] {
	return r.flags(yesFlag).before(func(v *invocation, _ *In) error { return v.confirm(question) })
}

func (r *remote[In, Out]) build(c *cli) *cobra.Command {
	in := new(In)
	command := &cobra.Command{Use: r.use, Short: r.summary, Example: "  " + r.example, Annotations: map[string]string{routeAnnotation: r.route.ID}}
	var positional []route.Field
	for _, field := range r.route.Fields {
		if field.Place == route.InPath || slices.Contains(r.positional, field.Name) {
			positional = append(positional, field)
		} else if field.IsText() && !slices.Contains(r.hidden, field.Name) {
			addFieldFlag(command, field, in)
		}
	}
	if r.route.Admitted {
		admissionFlag(command)
	}
	for _, setUp := range r.setUps {
		setUp(command)
	}
	words := strings.Fields(r.use)[1:]
	command.Args = usage.Takes(len(words)-strings.Count(r.use, "["), len(words))
	command.RunE = func(command *cobra.Command, args []string) error {
		taken := min(len(args), len(positional))
		for i, text := range args[:taken] {
			if err := positional[i].Set(in, text); err != nil {
				return err
			}
		}
		return r.run(&invocation{cli: c, Command: command, args: args[taken:]}, in)
	}
	return command
}

func (r *remote[In, Out]) run(v *invocation, in *In) (err error) {
	for _, complete := range r.befores {
		if err := complete(v, in); err != nil {
			return err
		}
	}
	if err := v.connect(); err != nil {
		return err
	}
	if r.route.Streams() {
		return v.advise(v.follow(r.route.Spec, in), r.route.Spec, in)
	}
	var out Out
	if r.perform != nil {
		out, err = r.perform(v, *in)
	} else {
		out, err = request(v, r.route, *in)
	}
	if r.template == "" {
		v.json = true
	}
	if err != nil {
		return v.advise(err, r.route.Spec, in)
	}
	return v.print(out, r.template)
}

func (v *invocation) connect() (err error) {
	if v.data != "" && v.server != "" && v.Flags().Changed("server") {
		return errors.New("--data and --server each name a server, so give one of them")
	}
	location := client.Location{Server: v.server, Token: os.Getenv("CRAFTHOST_TOKEN"), Data: datadir.Dir(v.data)}
	if v.client, err = location.Find(v.Context()); err == nil {
		v.client.Workspace, v.client.Admission = v.workspace, cmp.Or(v.flag("admission"), os.Getenv("CRAFTHOST_ADMISSION"))
	}
	return err
}

func request[In, Out any](v *invocation, r route.Route[In, Out], in In) (Out, error) {
	activity := showActivity(r.Summary)
	defer activity.stop()
	watched := *v.client
	watched.OnProgress = activity.report
	return client.Call(v.Context(), &watched, r, in)
}

// follow copies an event stream to standard output until it ends or the user interrupts it.
func (v *invocation) follow(spec *route.Spec, in any) error {
	response, err := v.client.Send(v.Context(), spec, in)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(os.Stdout, response.Body); v.Context().Err() == nil {
		return err
	}
	return nil
}
