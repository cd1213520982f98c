package panel

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

// Many people read a page between two pushes, so its JSON is kept. Nothing is ever invalidated: each
// read finds its authority and every fact that can change in SQL, and uses only an answer made from the same.

const maxAnswerBytes = 32 << 20

// audience is the readers of a page who get the same answer.
type audience struct {
	pageID    string
	abilities Abilities
	// visible has a bit for each panel.
	visible uint32
}

// fact is what can change about a panel while its page's version stays the same.
type fact struct {
	pulse    page.Pulse
	crewName string
	seq      int64
	state    page.State
}

type answer struct {
	outline page.Summary
	facts   []fact
	page    Page
}

type answers struct {
	mutex sync.RWMutex
	kept  map[audience]*answer
	bytes int
}

// Get returns any page, with its panels if it has some.
func (s *Service) Get(tx *store.Tx, caller access.Caller, name string) (Page, error) {
	decision, err := access.Decide(tx, caller, name, access.Reach)
	if err != nil {
		return Page{}, err
	}
	if !decision.HasPanels {
		return show(tx, reader{Decision: decision}), nil
	}
	r := readerOf(tx, decision)
	current := answer{outline: page.Outline(tx, decision.PageID)}
	current.facts = store.All(tx.Query(`SELECT `+page.PulseColumns+`, COALESCE(c.name, ''), n.seq
		FROM panels n LEFT JOIN crews c ON c.id = n.crew_id WHERE n.page_id = $1 ORDER BY n.place`, decision.PageID),
		func(f *fact) []any { return f.pulse.Columns(&f.crewName, &f.seq) })
	readers := audience{pageID: decision.PageID, abilities: abilitiesOf(decision)}
	for i := range current.facts {
		f := &current.facts[i]
		f.state = f.pulse.State(tx.Now())
		if r.sees(f.pulse.CrewID) {
			readers.visible |= 1 << i
		}
	}
	kept := s.answers.find(readers)
	if kept != nil && kept.outline == current.outline && slices.Equal(kept.facts, current.facts) {
		return kept.page, nil
	}
	// A failed statement leaves a page short of panels, and that must not be kept.
	current.page = show(tx, r)
	if len(current.page.Panels) == len(current.facts) && current.page.Version != 0 {
		err = s.answers.keep(readers, &current)
	}
	return current.page, err
}

func (a *answers) find(readers audience) *answer {
	a.mutex.RLock()
	defer a.mutex.RUnlock()
	return a.kept[readers]
}

func (a *answers) keep(readers audience, fresh *answer) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(fresh.page); err != nil {
		return err
	}
	fresh.page.encoded = encoded.Bytes()
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if old := a.kept[readers]; old != nil {
		a.bytes -= len(old.page.encoded)
	}
	a.bytes += encoded.Len()
	if a.kept == nil || a.bytes > maxAnswerBytes {
		a.kept, a.bytes = map[audience]*answer{}, encoded.Len()
	}
	a.kept[readers] = fresh
	return nil
}

// Encoded returns the page's JSON if that is known already, and otherwise nil.
func (p Page) Encoded() []byte { return p.encoded }
