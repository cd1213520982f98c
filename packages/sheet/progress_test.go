package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/sandbox"
)

func TestARecalculationThatRunsOutOfTimeNamesItsFormulas(t *testing.T) {
	pkg := pkgtest.Build(t, ".")
	box := must(sandbox.New(sandbox.Config{CallTimeout: time.Second, BulkTimeout: 2 * time.Second}))
	instance := must(must(box.LoadPackage(pkg)).Instance(sandbox.Live))
	t.Cleanup(instance.Close)
	// Once A1 is 1, column B takes a moment and column C would take many minutes.
	const quick, slow = "=IF($A$1,SUM(SEQUENCE(30000)*2))", "=IF($A$1,SUM(SIN(SEQUENCE(99999))))"
	file := fmt.Sprintf("0,%q,%q\n", quick, slow) + strings.Repeat(fmt.Sprintf(",,%q\n", slow), 9999)
	load(t, instance, []byte(file))
	_, err := instance.Apply(moment, set("A1", "1"))
	fault, _ := errors.AsType[*sandbox.Fault](err)
	if fault == nil || !strings.Contains(fault.ForCaller(), "while recalculating Sheet1!C1:C10000 ("+slow+")") {
		t.Fatalf("the edit gave %#v", err)
	}
}
