package panel

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Page is a page as one person sees it.
type Page struct {
	page.Summary
	Abilities
	Tabs    []Tab   `json:"tabs,omitempty" jsonschema:"the same for every reader; left out when no panel names a tab"`
	Panels  []Shown `json:"panels"`
	encoded []byte
}

// Abilities says what the reader may do with a page of panels.
type Abilities struct {
	Authored   bool `json:"authored,omitempty" jsonschema:"you may read its definition, and so see its panels' wake, refresh and on_failure"`
	CanEdit    bool `json:"can_edit,omitempty"`
	CanManage  bool `json:"can_manage,omitempty" jsonschema:"grant, issue webhooks, archive and delete"`
	CanPublish bool `json:"can_publish,omitempty"`
	CanAct     bool `json:"can_act,omitempty" jsonschema:"dispatch the actions of the panels that you see"`
}

func abilitiesOf(d access.Decision) Abilities {
	return Abilities{
		Authored: d.Can(access.ReadPrivate), CanEdit: d.Can(access.Edit), CanManage: d.Can(access.Manage),
		CanPublish: d.Can(access.Publish), CanAct: mayAct(d) == nil,
	}
}

// Tab is one screen of a page.
type Tab struct {
	Name   string   `json:"name"`
	Panels []string `json:"panels"`
}

// Shown is a panel, or its sealed placeholder, which has only panel_id, span, sealed and owner_crew_name.
type Shown struct {
	ID            string `json:"id,omitempty"`
	SealedID      string `json:"panel_id,omitempty"`
	Span          int64  `json:"span"`
	Sealed        bool   `json:"sealed,omitempty"`
	OwnerCrewName string `json:"owner_crew_name,omitempty"`

	Schema     string                `json:"schema,omitempty"`
	Title      string                `json:"title,omitempty"`
	Icon       string                `json:"icon,omitempty"`
	Tab        string                `json:"tab,omitempty"`
	Owner      definition.Ref        `json:"owner,omitempty"`
	Producer   definition.Ref        `json:"producer,omitempty"`
	SLASeconds int64                 `json:"sla_seconds,omitempty"`
	Public     bool                  `json:"public,omitempty"`
	Actions    []definition.Action   `json:"actions,omitempty"`
	Wake       []definition.Gate     `json:"wake,omitempty"`
	Refresh    string                `json:"refresh,omitempty"`
	OnFailure  *definition.OnFailure `json:"on_failure,omitempty"`

	State      page.State      `json:"state,omitempty" jsonschema:"fresh, stale, failed or never_produced"`
	Reason     string          `json:"reason,omitempty" jsonschema:"why it has failed"`
	Data       json.RawMessage `json:"data,omitempty" jsonschema:"the newest payload"`
	HTML       string          `json:"html,omitempty" jsonschema:"its drawing: a fragment with no script, no links and nothing that loads"`
	Provenance *Provenance     `json:"provenance,omitempty"`
}

// Provenance is what the host knows of a push. No producer supplies any of it.
type Provenance struct {
	Producer   string     `json:"producer"`
	RunID      string     `json:"run_id"`
	ProducedAt clock.Time `json:"produced_at"`
}

// filled is a panel with its newest payload.
type filled struct {
	definition.Panel
	pulse      page.Pulse
	crewName   string
	provenance Provenance
	data       json.RawMessage
	html       string
}

func fill(tx *store.Tx, pageID string) []filled {
	return store.All(tx.Query(`SELECT `+page.PulseColumns+`, n.definition, COALESCE(c.name, ''),
			COALESCE(y.producer, ''), COALESCE(y.run_id, ''), n.produced_at, COALESCE(y.payload, ''),
			COALESCE(y.html, '')
		FROM panels n LEFT JOIN crews c ON c.id = n.crew_id
		LEFT JOIN panel_payloads y ON y.panel_id = n.id AND y.seq = n.seq
		WHERE n.page_id = $1 ORDER BY n.place`, pageID), func(f *filled) []any {
		return f.pulse.Columns(store.JSON{Of: &f.Panel}, &f.crewName,
			&f.provenance.Producer, &f.provenance.RunID, &f.provenance.ProducedAt, (*[]byte)(&f.data), &f.html)
	})
}

func show(tx *store.Tx, r reader) Page {
	p := Page{Summary: page.Outline(tx, r.PageID), Panels: []Shown{}}
	if !r.HasPanels {
		return p
	}
	p.Abilities = abilitiesOf(r.Decision)
	panels := fill(tx, r.PageID)
	for i := range panels {
		f := &panels[i]
		visible := r.sees(f.pulse.CrewID)
		p.Add(&f.pulse, visible, tx.Now())
		if visible {
			p.Panels = append(p.Panels, f.shown(tx.Now(), p.Authored))
		} else {
			p.Panels = append(p.Panels,
				Shown{SealedID: f.ID, Span: f.Span, Sealed: true, OwnerCrewName: cmp.Or(f.crewName, f.Owner.Name())})
		}
	}
	p.Tabs = tabsOf(panels)
	return p
}

func (f *filled) shown(now clock.Time, authored bool) Shown {
	s := Shown{
		ID: f.ID, Span: f.Span, OwnerCrewName: f.crewName, Schema: f.Schema, Title: f.Title, Icon: f.Icon, Tab: f.Tab,
		Owner: f.Owner, Producer: f.Producer, SLASeconds: f.SLASeconds, Public: f.Public, Actions: f.Actions,
		State: f.pulse.State(now), Reason: reasonOf(&f.Panel, &f.pulse), Data: f.data, HTML: f.html,
	}
	if authored {
		s.Wake, s.Refresh, s.OnFailure = f.Wake, f.Refresh, f.OnFailure
	}
	if f.pulse.ProducedAt != 0 {
		s.Provenance = &f.provenance
	}
	return s
}

func tabsOf(panels []filled) (tabs []Tab) {
	first := slices.IndexFunc(panels, func(f filled) bool { return f.Tab != "" })
	for i := 0; first >= 0 && i < len(panels); i++ {
		name := cmp.Or(panels[i].Tab, panels[first].Tab)
		at := slices.IndexFunc(tabs, func(tab Tab) bool { return tab.Name == name })
		if at < 0 {
			at, tabs = len(tabs), append(tabs, Tab{Name: name})
		}
		tabs[at].Panels = append(tabs[at].Panels, panels[i].ID)
	}
	return tabs
}

// Visible returns the decision on a page of panels, and the ids of the panels that they see.
func Visible(tx *store.Tx, caller access.Caller, name string) (decision access.Decision, ids []string, err error) {
	if decision, err = enter(tx, caller, name, access.Reach); err != nil {
		return decision, nil, err
	}
	r := readerOf(tx, decision)
	var id, crewID string
	tx.Query(`SELECT name, COALESCE(crew_id, '') FROM panels WHERE page_id = $1 ORDER BY place`,
		decision.PageID).While(func() bool {
		if r.sees(crewID) {
			ids = append(ids, id)
		}
		return true
	}, &id, &crewID)
	return decision, ids, nil
}
