//go:build !wasip1

package abi

import "embed"

// Sources holds this package, the guest SDK and the bridge, which craftpkg places inside a new project.
//
//go:embed *.go guest/*.go jsonio/*.go bridge/*.ts bridge/*.js bridge/*.css bridge/kit
var Sources embed.FS
