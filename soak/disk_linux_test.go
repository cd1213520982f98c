package soak

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
)

// namespaceVariable is set for a test that has been run again in a mount namespace of its own.
const namespaceVariable = "SOAK_IN_NAMESPACE"

// disk is a small tmpfs that only this test's processes see.
type disk struct {
	t    *testing.T
	root string
}

// mountDisk returns nil when the test has run again in a process that could mount one.
// A user namespace allows that without root.
func mountDisk(t *testing.T, mebibytes int) *disk {
	if os.Getenv(namespaceVariable) == "" {
		runInNamespace(t)
		return nil
	}
	d := &disk{t, t.TempDir()}
	if err := syscall.Mount("tmpfs", d.root, "tmpfs", 0, fmt.Sprintf("size=%dm", mebibytes)); err != nil {
		t.Skipf("this system lets no user namespace mount a tmpfs: %v", err)
	}
	t.Cleanup(func() { pkgtest.Expect(t, syscall.Unmount(d.root, syscall.MNT_DETACH)) })
	return d
}

func runInNamespace(t *testing.T) {
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	for _, name := range []string{"percent", "seed", "crafthost"} {
		again.Args = append(again.Args, "-"+name, flag.Lookup(name).Value.String())
	}
	var output bytes.Buffer
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), namespaceVariable+"=1"), &output, &output
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	if err := again.Start(); err != nil {
		t.Skipf("this system allows no user namespace, so there is no disk to fill: %v", err)
	}
	err := again.Wait()
	t.Log("in its namespace:\n" + output.String())
	pkgtest.Expect(t, err)
	if strings.Contains(output.String(), "--- SKIP") {
		t.SkipNow()
	}
}

func (d *disk) path(name string) string { return filepath.Join(d.root, name) }

// fill takes every free byte, as another program would.
func (d *disk) fill() {
	filler, err := os.OpenFile(d.path("filler"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	pkgtest.Expect(d.t, err)
	defer filler.Close()
	for block := make([]byte, mebibyte); err == nil; {
		_, err = filler.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatal(err)
	}
}

func (d *disk) makeRoom() { pkgtest.Expect(d.t, os.Remove(d.path("filler"))) }
