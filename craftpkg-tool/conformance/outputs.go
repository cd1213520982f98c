package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/sandbox/view"
)

func checkViews(t *trial) error {
	t.finish()
	for _, call := range []abi.Call{abi.Render, abi.Diff} {
		if !t.manifest.Has(call) {
			continue
		}
		var tree []byte
		var err error
		if call == abi.Diff {
			tree, err = t.Diff(t.plain[0].native)
		} else if tree, err = t.Render(abi.Rendering{}, nil); isRefusal(err) && len(t.subject.panels) > 0 {
			continue // It may draw only panels.
		}
		if t.cases++; err == nil {
			_, err = view.HTML(tree)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", call, err)
		}
	}
	return nil
}

func noBlob(string) ([]byte, error) { return nil, abi.Refuse(abi.Invalid, "the suite has no blobs") }

func checkClean(t *trial) error {
	t.finish()
	_, _, err := t.Clean(abi.Moment{Time: firstTime}, noBlob)
	if t.refused(err) != nil {
		return nil // Such a version is shared only with its owner's consent.
	}
	t.cases++
	t.open(t.snapshot())
	answer, answered := t.ask(nil, []byte(`{"kind":"`+abi.QueryConcealed+`"}`))
	var concealed struct{ Notes []string }
	if answered && json.Unmarshal(answer, &concealed) == nil && len(concealed.Notes) > 0 {
		return fmt.Errorf("the cleaned copy still conceals: %s", strings.Join(concealed.Notes, "; "))
	}
	return nil
}

func checkFormats(t *trial) error {
	native := t.finish()
	for _, format := range t.manifest.Formats {
		if !format.Export {
			continue
		}
		conversion := abi.Conversion{Moment: abi.Moment{Time: firstTime}, Format: format.ID}
		file, _, err := t.Export(conversion, noBlob)
		if t.refused(err) != nil {
			continue // Not every document fits every format.
		}
		t.cases++
		t.open(native)
		again, _, err := t.Export(conversion, noBlob)
		t.must("exporting again", err)
		if err := same("its export as "+format.ID, again, file); err != nil {
			return prefix("after the document is reopened", err)
		}
		if err := t.importsOwn(format, conversion, file); err != nil {
			return err
		}
		t.open(native)
	}
	return nil
}

// importsOwn allows an engine to ask for an option, and to refuse an empty file.
func (t *trial) importsOwn(format craftpkg.Format, conversion abi.Conversion, file []byte) error {
	if !format.Import {
		return nil
	}
	_, _, err := t.Import(conversion, file)
	if refusal := t.refused(err); refusal != nil && refusal.Code != abi.Ambiguous && len(file) > 0 {
		return fmt.Errorf("it refuses to import its own export as %s: %w", format.ID, refusal)
	}
	return nil
}

func (s *suite) checkPanels() {
	result := s.report.result("panels", "payloads are drawn within the view vocabulary, or refused if they break their schemas")
	if err := s.drawPanels(result); err != nil {
		result.Failure = &Failure{Message: err.Error(), Log: s.log.about(err)}
	}
}

func (s *suite) drawPanels(result *Result) error {
	coverage, panels := &s.report.Payloads, s.subject.panels
	draw := func(panel operation, payload []byte, allowed func(*abi.Refusal) error) (bool, error) {
		result.Cases++
		refusal, err := s.subject.drawPanel(panel.kind, payload)
		if err == nil {
			err = allowed(refusal)
		}
		return refusal == nil, prefix(fmt.Sprintf("for %s with the payload %#.2000q", panel.kind, payload), err)
	}
	generator := newGenerator(panels, s.random())
	for _, panel := range panels {
		wrong, before := malformed, coverage.Examples.Accepted+coverage.Generated.Accepted
		for _, example := range panel.examples {
			drawn, err := draw(panel, encode(example), mustDraw)
			if coverage.Examples.add(drawn); err != nil {
				return err
			}
			for _, spoiled := range panel.spoil(example) {
				wrong = append(wrong, encode(spoiled))
			}
		}
		for _, payload := range wrong {
			if _, err := draw(panel, payload, mustRefuse); err != nil {
				return err
			}
		}
		for range max(1, s.options.Commands/len(panels)) {
			if payload, made := generator.generate(panel); made {
				// An engine may have rules that a schema cannot state.
				drawn, err := draw(panel, encode(payload), func(refusal *abi.Refusal) error { generator.learn(refusal); return nil })
				if coverage.Generated.add(drawn); err != nil {
					return err
				}
			}
		}
		if coverage.Examples.Accepted+coverage.Generated.Accepted == before {
			return fmt.Errorf("no payload of %s was drawn; give it an example", panel.kind)
		}
	}
	return nil
}

func mustDraw(refusal *abi.Refusal) error {
	if refusal != nil {
		return fmt.Errorf("an example is refused: %w", refusal)
	}
	return nil
}

func mustRefuse(refusal *abi.Refusal) error {
	if refusal == nil || refusal.Code != abi.Invalid {
		return errors.New("what breaks the schema is not refused with the code invalid")
	}
	return nil
}

// drawPanel uses an instance once, as a host does for a push.
func (s *subject) drawPanel(kind string, payload []byte) (*abi.Refusal, error) {
	instance, err := s.engine.Instance(sandbox.Live)
	if err != nil {
		return nil, err
	}
	defer instance.Close()
	tree, err := instance.Render(abi.Rendering{Panel: kind}, payload)
	if refusal, ok := errors.AsType[*abi.Refusal](err); ok {
		return refusal, nil
	}
	if err == nil {
		_, err = view.Panel(tree)
	}
	return nil, err
}
