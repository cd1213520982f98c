package access_test

import (
	"testing"

	"github.com/crafthost/crafthost/host/store/storetest"
)

func TestMain(m *testing.M) {
	defer storetest.Stop()
	m.Run()
}
