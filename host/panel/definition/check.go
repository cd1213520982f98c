package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
)

const (
	maxTabs      = 8
	maxTabLength = 32
	maxGates     = 4
	// maxCondition keeps a gate's trigger within what PostgreSQL can index.
	maxCondition = 1000
	maxSLA       = 366 * 24 * time.Hour
	maxHold      = 24 * time.Hour
)

// fieldDetail is the member of a refusal that names the field at fault.
const fieldDetail = "field"

// Fault refuses a definition because of one field, such as panels[2].span.
func Fault(field, format string, args ...any) error {
	return problem.BadRequest("%s %s", field, fmt.Sprintf(format, args...)).With(fieldDetail, field)
}

// checker keeps the first fault in a page.
type checker struct {
	*Page
	err     error
	tabs    []string
	actions []string
}

func (c *checker) need(holds bool, field, format string, args ...any) {
	if !holds && c.err == nil {
		c.err = Fault(field, format, args...)
	}
}

func (c *checker) passes(field string, err error) {
	if err != nil && c.err == nil {
		c.err = problem.Of(err).With(fieldDetail, field)
	}
}

func (c *checker) slug(field, slug string) { c.passes(field, access.CheckSlug(field, slug)) }

func (c *checker) line(field, text string) { c.passes(field, access.CheckName(field, text)) }

func (c *checker) oneOf(field, word string, words ...string) {
	c.need(slices.Contains(words, word), field, "must be one of %s, not %.40q", strings.Join(words, ", "), word)
}

func (c *checker) crew(field string, ref Ref) {
	c.need(ref.Kind() == Crew && access.CheckSlug("", ref.Name()) == nil, field, "must be crew/SLUG, not %.80q", ref)
}

func (c *checker) onPage(field, panel string) {
	c.need(c.Find(panel) != nil, field, "names %.70q, which is not a panel of this page", panel)
}

// Check fills in defaults, and refuses what is wrong with the panels in any workspace.
func (p *Page) Check() error {
	c := checker{Page: p}
	c.need(len(p.Panels) >= 1 && len(p.Panels) <= MaxPanels, "panels", "must list 1 to %d panels, not %d", MaxPanels, len(p.Panels))
	for i := 0; i < len(p.Panels) && c.err == nil; i++ {
		at, panel := fmt.Sprintf("panels[%d].", i), &p.Panels[i]
		c.basics(at, panel)
		c.layout(at, panel)
		c.triggers(at, panel)
		c.need(len(panel.Actions) <= MaxActions, at+"actions", "lists more than the limit of %d", MaxActions)
		for j := 0; j < len(panel.Actions) && c.err == nil; j++ {
			c.action(fmt.Sprintf("%sactions[%d].", at, j), &panel.Actions[j])
		}
	}
	c.need(len(Key(p)) <= MaxBytes, "panels", "take more than the limit of %d KiB", MaxBytes>>10)
	return c.err
}

func (c *checker) basics(at string, p *Panel) {
	c.slug(at+"id", p.ID)
	c.need(c.Find(p.ID) == p, at+"id", "repeats %q", p.ID)
	c.need(p.Schema != "", at+"schema", "is required, such as metric.v1")
	c.crew(at+"owner", p.Owner)
	c.need(slices.Contains([]string{Script, Webhook, Routine, Agent}, p.Producer.Kind()) && p.Producer.Name() != "",
		at+"producer", "must be script/NAME, webhook/NAME, routine/SLUG or agent/SLUG, not %.80q", p.Producer)
	c.line(at+"producer", string(p.Producer))
	c.need(p.SLASeconds >= 1 && p.SLASeconds <= int64(maxSLA.Seconds()), at+"sla",
		"is required, from 1 second to 366 days: how old the data may be, as sla: 5m or sla_seconds: 300")
}

func (c *checker) layout(at string, p *Panel) {
	c.line(at+"title", p.Title)
	if p.Icon != "" {
		c.slug(at+"icon", p.Icon)
	}
	p.Span = cmp.Or(p.Span, Columns)
	c.need(p.Span >= 1 && p.Span <= Columns, at+"span", "must be from 1 to %d, not %d", Columns, p.Span)
	if p.Tab = strings.TrimSpace(p.Tab); p.Tab == "" || slices.Contains(c.tabs, p.Tab) {
		return
	}
	c.line(at+"tab", p.Tab)
	c.need(utf8.RuneCountInString(p.Tab) <= maxTabLength, at+"tab", "is longer than the limit of %d characters", maxTabLength)
	c.need(!slices.ContainsFunc(c.tabs, func(tab string) bool { return strings.EqualFold(tab, p.Tab) }), at+"tab", "differs from another tab only by case")
	c.tabs = append(c.tabs, p.Tab)
	c.need(len(c.tabs) <= maxTabs, at+"tab", "makes more than the limit of %d tabs", maxTabs)
}

func (c *checker) triggers(at string, p *Panel) {
	c.need(len(p.Wake) <= maxGates, at+"wake", "lists more than the limit of %d gates", maxGates)
	for i, gate := range p.Wake {
		c.gate(fmt.Sprintf("%swake[%d].", at, i), p, gate)
	}
	if p.Refresh != "" {
		c.oneOf(at+"refresh", p.Refresh, OnWake, OnPanelsChanged)
		c.need(p.Producer.Kind() == Routine, at+"refresh", "needs a producer that the host can run: routine/SLUG")
	}
	if p.Refresh == OnWake {
		c.need(len(p.Wake) == 0, at+"refresh", "would loop, since this panel has a wake gate of its own")
		c.need(slices.ContainsFunc(c.Panels, func(other Panel) bool { return len(other.Wake) > 0 }), at+"refresh", "would never run, since the page has no wake gate")
	}
	if p.OnFailure != nil {
		c.recipients(at+"on_failure.", "issue", p.OnFailure.Issue, p.OnFailure.Routine)
	}
}

func (c *checker) gate(at string, p *Panel, gate Gate) {
	c.need(len(gate.When) <= maxCondition, at+"when", "is longer than the limit of %d bytes", maxCondition)
	_, err := ParseCondition(gate.When)
	c.need(err == nil, at+"when", "%v", err)
	hold, err := parseDuration(cmp.Or(gate.For, "0s"))
	c.need(err == nil && hold >= 0 && hold <= maxHold, at+"for", "must be a duration of at most 24h, such as 5m")
	c.recipients(at, "agent", gate.Agent, gate.Routine)
	if gate.Writes != "" {
		c.onPage(at+"writes", gate.Writes)
		c.need(gate.Writes != p.ID, at+"writes", "would loop, since it names the gate's own panel")
	}
}

func (c *checker) recipients(at, crewField string, crew Ref, routine string) {
	if routine != "" {
		c.slug(at+"routine", routine)
	}
	if crew != "" || routine == "" {
		c.crew(at+crewField, crew)
	}
}

// Hold returns how long a checked gate's condition must hold.
func (g Gate) Hold() time.Duration {
	hold, _ := parseDuration(g.For)
	return hold
}

// parseDuration also takes whole days, such as 7d.
func parseDuration(text string) (time.Duration, error) {
	if days, found := strings.CutSuffix(text, "d"); found && len(days) <= 4 && strings.Trim(days, "0123456789") == "" {
		hours, err := time.ParseDuration(days + "h")
		return 24 * hours, err
	}
	return time.ParseDuration(text)
}
