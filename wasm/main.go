//go:build js && wasm

// Command wasm is the one module of the page. It is started twice: as the
// engine in a worker, and as the views on the main thread.
package main

import (
	"runtime/debug"
	"syscall/js"

	"github.com/toolreplay/toolreplay/wasm/engine"
	"github.com/toolreplay/toolreplay/wasm/page"
)

func main() {
	debug.SetGCPercent(400) // so that the first report comes before the first collection
	host := js.Global().Get("toolreplayHost")
	if js.Global().Get("document").Truthy() {
		page.Start(host)
	} else {
		host.Set("engine", engine.Exports(host.Get("progress")))
	}
	select {}
}
