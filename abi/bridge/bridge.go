// Package bridge is the contract between the host's page and an application's editor:
// protocol.ts declares the calls, channel.js carries them, and client.ts is what an editor imports.
// The folder kit has the dialogs, fields and menus of the web app and the editors.
package bridge

import "embed"

// Shared holds the files that the host's page uses too.
//
//go:embed carry.js channel.js dom.js theme.css kit
var Shared embed.FS
