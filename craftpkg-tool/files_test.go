package craftpkgtool_test

import (
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/sandbox"
)

func TestAGuestReadsAFileThatItsProjectLists(t *testing.T) {
	pkg, err := craftpkgtool.Verify(pkgtest.Archive(t, pkgtest.Build(t, "../testdata/guests/faulty")))
	pkgtest.Expect(t, err)
	box, err := sandbox.New(sandbox.Config{})
	pkgtest.Expect(t, err)
	defer box.Close()
	engine, err := box.LoadPackage(pkg)
	pkgtest.Expect(t, err)
	instance, err := engine.Instance(sandbox.Live)
	pkgtest.Expect(t, err)
	defer instance.Close()

	_, err = instance.Open(nil)
	pkgtest.Expect(t, err)
	_, err = instance.ApplyAs(nil, abi.Moment{}, []byte(`[{"kind": "reads-file", "key": "a", "text": ""}]`))
	pkgtest.Expect(t, err)
	native, err := instance.Snapshot()
	pkgtest.Expect(t, err)
	if !strings.Contains(string(native), `"reads-file Hello from the package"`) {
		t.Errorf("the document is %s", native)
	}
}
