package main

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/internal/usage"
)

func loginCommand(c *cli) *cobra.Command {
	var token access.TokenRequest
	command := &cobra.Command{
		Use: "login EMAIL|LINK", Short: "Get an API token with your password, or with an invitation or reset link",
		Long:    "Get an API token with your password, or with an invitation or reset link.\n\nThe password is asked for, or read from standard input.",
		Example: "  crafthost login ada@example.com --server https://docs.example.com", Args: usage.Takes(1, 1),
		Annotations: map[string]string{routeAnnotation: strings.Join([]string{api.SignIn.ID, api.CheckLink.ID, api.Redeem.ID, api.SignOut.ID}, " ")},
		RunE: func(command *cobra.Command, args []string) error {
			server, issued, err := (&invocation{cli: c, Command: command}).login(args[0], token)
			if err != nil {
				return err
			}
			return c.print(struct {
				Server string `json:"server"`
				access.TokenInfo
			}{server, issued}, "export CRAFTHOST_SERVER={{.Server}}\nexport CRAFTHOST_TOKEN={{.Token}}")
		},
	}
	command.Flags().StringVar(&token.Name, "name", "command line", "the token's name")
	return command
}

func (v *invocation) login(who string, token access.TokenRequest) (server string, issued access.TokenInfo, err error) {
	if link, notLink := url.Parse(who); notLink == nil && link.Host != "" {
		proof := api.Redemption{Code: link.Query().Get("code")}
		if proof.Code == "" {
			return "", issued, errors.New("the link has no code; pass all of it, in quotes")
		}
		server = cmp.Or(v.server, link.Scheme+"://"+link.Host)
		if err := client.CheckLink(v.Context(), server, proof.Code); err != nil {
			return "", issued, err
		}
		if proof.Password, err = readNewPassword(); err == nil {
			issued, err = client.Login(v.Context(), server, api.Redeem, proof, token)
		}
		return server, issued, err
	}
	if err := v.connect(); err != nil {
		return "", issued, err
	}
	proof := api.Password{Email: who}
	if proof.Password, err = readPassword("Password"); err == nil {
		issued, err = client.Login(v.Context(), v.client.Server, api.SignIn, proof, token)
	}
	return v.client.Server, issued, err
}

func passwordCommand(c *cli) *cobra.Command {
	return call(api.ChangePassword, "password", "crafthost password").without("current", "new").
		before(func(_ *invocation, in *api.PasswordChange) (err error) {
			if in.Current, err = readPassword("Current password"); err == nil {
				in.New, err = readNewPassword()
			}
			return err
		}).shows("Your password is changed.").build(c)
}

func whoAmICommand() builder {
	return call(api.WhoAmI, "whoami", "crafthost whoami").shows("{{.Email}} ({{.ID}}), with the scopes {{.Scopes}}")
}

func eventsCommand() builder { return call(api.PersonalEvents, "events", "crafthost events") }

func openAPICommand() builder {
	return call(api.OpenAPI, "openapi", "crafthost openapi > openapi.json")
}

func tokenCommands() builder {
	return group("tokens", "Manage API tokens",
		call(api.CreateToken, "create NAME", "crafthost tokens create reports --scopes pages:read --expires-in-days 90").with("name").shows("{{.Token}}"),
		call(api.ListTokens, "list", "crafthost tokens list").
			shows("ID\tNAME\tSCOPES\tEXPIRES{{range .}}\n{{.ID}}\t{{.Name}}\t{{.Scopes}}\t{{or .ExpiresAt `never`}}{{end}}"),
		call(api.RevokeToken, "revoke ID", "crafthost tokens revoke crd_3ktw…").shows("The token is revoked."),
	)
}
