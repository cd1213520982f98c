package main

import (
	"fmt"
	"os"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
)

// advise adds to a refusal what only the command line knows: where its token came from, and which page was typed.
func (v *invocation) advise(err error, spec *route.Spec, in any) error {
	refusal := problem.Of(err)
	if refusal == nil {
		return err
	}
	if refusal.Code == "unauthenticated" {
		return fmt.Errorf("%w; %s", err, v.tokenAdvice())
	}
	for _, field := range spec.Fields {
		if field.Name == "page" && refusal.Message == access.ErrNoPage.Message {
			return fmt.Errorf("%w as %q, or it is not shared with you; `crafthost page list` shows yours", err, field.Text(in))
		}
	}
	return err
}

func (v *invocation) tokenAdvice() string {
	switch v.client.Token {
	case "":
		return "set CRAFTHOST_TOKEN to one from `crafthost login`"
	case os.Getenv("CRAFTHOST_TOKEN"):
		return "it came from CRAFTHOST_TOKEN, and `crafthost login` prints a new one"
	}
	return "it came from the data folder's admin-token, and `crafthost users recover` writes a new one"
}
