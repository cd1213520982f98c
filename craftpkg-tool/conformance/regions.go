package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/abi"
)

// regionsPerReply bounds how many of one reply's regions are watched.
const regionsPerReply = 6

// checkRegions watches regions through the value query. One that a batch does not report must hold what it held.
func checkRegions(t *trial) error {
	watched, err := t.watchList()
	if err != nil {
		return err
	}
	t.played = 0
	t.open(nil)
	held := t.values(watched)
	return t.each(func(step Step, before, after outcome) error {
		if _, err := t.apply(step); t.refused(err) != nil {
			return nil
		}
		t.cases++
		if after.applied.Empty() {
			if err := same("the snapshot", after.native, before.native); err != nil {
				return prefix("apply reports that it wrote nothing", err)
			}
		}
		moved := abi.Touched(after.applied.Moves)
		reported := slices.Concat(after.applied.Written, after.applied.Changed, moved)
		earlier := held
		held = t.values(watched)
		for i, region := range watched {
			is, was := held[i], earlier[i]
			if len(moved) > 0 {
				is, was = encode(marksIn(is, moved)), encode(marksIn(was, moved))
			}
			if bytes.Equal(is, was) || meets(reported, region) {
				continue
			}
			if !meets(reported, t.partsOf(region, before.native, after.native)...) {
				difference := same("and the value of "+string(encode(region)), is, was)
				return prefix(fmt.Sprintf("the last batch reports only %.300s", encode(reported)), difference)
			}
		}
		return nil
	})
}

func meets(reported []abi.Region, regions ...abi.Region) bool {
	return slices.ContainsFunc(regions, func(region abi.Region) bool {
		return slices.ContainsFunc(reported, region.Meets)
	})
}

// partsOf returns what a region's address named before a batch, such as a table's cells. A host tracks a read by these.
func (t *trial) partsOf(region abi.Region, before, after []byte) []abi.Region {
	t.open(before)
	defer t.open(after)
	var read struct{ Address string }
	answer, _ := t.ask(nil, valueQuery(region))
	_ = json.Unmarshal(answer, &read) // A refusal has no address.
	return t.named(read.Address)
}

// named returns the regions of an address, or none if the engine refuses it.
func (t *trial) named(address string) []abi.Region {
	var named struct{ Regions []abi.Region }
	answer, answered := t.ask(nil, withKind(abi.QueryRegions, map[string]any{"address": address}))
	if answered && (!hasMembers(answer, "regions") || json.Unmarshal(answer, &named) != nil) {
		t.must("the regions query", fmt.Errorf("%.200s is not a list of regions", answer))
	}
	return named.Regions
}

// watchList plays the script, and gathers the regions that its replies report and that its commands' texts name.
func (t *trial) watchList() ([]abi.Region, error) {
	if !t.manifest.Has(abi.Query) {
		return nil, nil
	}
	found := map[string]abi.Region{}
	watch := func(regions []abi.Region) {
		for _, region := range regions[:min(len(regions), regionsPerReply)] {
			found[string(encode(region))] = region
		}
	}
	err := t.each(func(step Step, _, _ outcome) error {
		applied, err := t.apply(step)
		if t.refused(err) != nil {
			return nil
		}
		if len(applied.Written) > 0 {
			answer, answered := t.ask(nil, valueQuery(applied.Written[0]))
			if !answered || !hasMembers(answer, "address", "value") {
				return fmt.Errorf("%s, for a region that it wrote, is answered with %.200s and not an address and a value", valueQuery(applied.Written[0]), answer)
			}
		}
		watch(applied.Written)
		watch(applied.Changed)
		for _, text := range textsIn(encode(step.Commands)) {
			watch(t.named(text))
		}
		return nil
	})
	var watched []abi.Region
	for _, key := range sortedKeys(found) {
		watched = append(watched, found[key])
	}
	return watched, err
}

func hasMembers(answer []byte, names ...string) bool {
	var members map[string]json.RawMessage
	return json.Unmarshal(answer, &members) == nil && !slices.ContainsFunc(names, func(name string) bool { return members[name] == nil })
}

func valueQuery(region abi.Region) []byte {
	return withKind(abi.QueryValue, map[string]any{"region": region})
}

// value reads what a region holds, without its address, which may change when others move.
func (d *document) value(region abi.Region) []byte {
	var read struct{ Value json.RawMessage }
	answer, _ := d.ask(nil, valueQuery(region))
	_ = json.Unmarshal(answer, &read) // A refusal has no value.
	return read.Value
}

func (d *document) values(regions []abi.Region) (values [][]byte) {
	for _, region := range regions {
		values = append(values, d.value(region))
	}
	return values
}
