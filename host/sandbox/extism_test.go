package sandbox_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/sandbox"
)

func TestExtismTransfer(t *testing.T) {
	engine := must(newSandbox(t, sandbox.Config{}).Load(manifestOf(abi.TransferExtism, abi.Render), goGuest("echo", "extism")()))
	echo := must(engine.Instance(sandbox.Live))
	for _, length := range []int{1, 2, 1<<20 + 3, 7, 1<<20 + 500, 8} {
		payload := bytes.Repeat([]byte("0123456789a"), length/11+1)[:length]
		if got := must(echo.Render(abi.Rendering{}, payload)); !bytes.Equal(got, payload) {
			t.Errorf("%d bytes came back as %d others", length, len(got))
		}
	}
}

func TestExtismVariablesBelongToOneInstance(t *testing.T) {
	var log bytes.Buffer
	box := newSandbox(t, sandbox.Config{LogOutput: true, Log: slog.New(slog.NewTextHandler(&log, nil))})
	engine := must(box.Load(manifestOf(abi.TransferExtism, abi.Render), assemble("variables.wat")))
	first, second := must(engine.Instance(sandbox.Live)), must(engine.Instance(sandbox.Live))
	for _, instance := range []*sandbox.Instance{first, second} {
		wantText(t, must(instance.Render(abi.Rendering{}, []byte("early"))), "early")
	}
	wantText(t, must(first.Render(abi.Rendering{}, []byte("mine"))), "early")
	wantText(t, must(second.Render(abi.Rendering{}, []byte("other"))), "early")
	wantText(t, must(first.Render(abi.Rendering{}, []byte("last"))), "mine")
	if !strings.Contains(log.String(), `output="v\n"`) {
		t.Errorf("the log has %s", &log)
	}
}
