package server

import (
	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/api/workbook"
)

// dialects is the only way by which a host learns an application's name.
var dialects = []*api.Dialect{workbook.Dialect}

// Routes lists every route that a host serves.
func Routes() []*route.Spec { return api.Specs(dialects) }

func (h *Host) addDialects() {
	h.Dialects = dialects
	h.Agents.DialectTools = map[string][]agent.Tool{}
	for _, dialect := range dialects {
		h.Agents.DialectTools[dialect.Application] = dialect.Tools
		if dialect.Announce != nil {
			h.Streams.Announcers = append(h.Streams.Announcers, dialect.Announce)
		}
	}
}
