//go:build js && wasm

package page

import (
	"strings"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/pane"
)

// In milliseconds: when a load shows its progress, and how long a script has the engine to itself.
const slowLoad, scriptsTurn = 150, 60

// place is where a load should land, if not at the first fault.
type place struct{ message, event int }

// loadAnother starts afresh: the address and the choice of masks were about the capture before.
func (p *Page) loadAnother() {
	if !p.linking {
		p.landing = nil
		address, fragment, _ := strings.Cut(js.Global().Get("location").Get("href").String(), "#")
		if view.IsLink(fragment) {
			js.Global().Get("history").Call("replaceState", nil, "", address)
		}
	}
	restoreMasks()
	p.load()
}

// unload forgets the capture on view. It returns a test for whether no other has come since.
func (p *Page) unload() (stillCurrent func() bool) {
	p.pause()
	p.loaded, p.edits, p.loads = false, nil, p.loads+1
	p.showProgress(false)
	if !p.capture.example {
		byID("examples").Underlying().Set("value", "")
	}
	loads := p.loads
	return func() bool { return loads == p.loads }
}

func (p *Page) load() {
	stillCurrent := p.unload()
	if p.capture.empty() {
		p.showResult(false)
		p.roots["verdict"].Draw(pane.Note("Paste a streamed response, drop a file, or choose an example.")...)
		return
	}
	if p.capture.value.IsUndefined() { // a script's capture, which only the worker has
		p.await(p.host.Call("call", "parse", p.schemaBytes()), stillCurrent)
		return
	}
	p.await(p.host.Call("load", p.capture.value, p.schemaBytes()), stillCurrent)
}

func (p *Page) await(loading js.Value, stillCurrent func() bool) {
	p.slowTimer.set(slowLoad, func() { p.showProgress(true) })
	await(loading, func(_ js.Value, failure *problem) {
		if stillCurrent() {
			p.showProgress(false)
			p.opened(failure)
		}
	})
}

func (p *Page) opened(failure *problem) {
	landing := p.landing
	p.landing = nil
	if failure != nil {
		p.fail(failure)
		return
	}
	p.loaded = true
	p.edit(func(q *view.Query) {
		*q = view.Query{Rows: q.Rows, TimeAxis: q.TimeAxis, Follow: true, Overview: true}
		q.Move.Kind = view.OpenCapture
	})
	byID("search").Underlying().Set("value", "")
	byID("filter").Underlying().Set("value", "")
	if landing != nil {
		p.visit(landing.message, landing.event)
	}
}

// followScript shows the capture that toolreplay.parse has loaded.
func (p *Page) followScript(loading js.Value) {
	p.remember(p.capture.content)
	p.capture.put(content{held: "Loaded by a script, through toolreplay.parse."})
	restoreMasks()
	stillCurrent := p.unload()
	await(loading, func(_ js.Value, failure *problem) {
		if !stillCurrent() {
			return
		}
		// The script's own calls go first.
		p.slowTimer.set(scriptsTurn, func() { p.opened(failure) })
	})
}

func (p *Page) showProgress(shown bool) {
	p.slowTimer.stop()
	if !shown && document.Underlying().Get("activeElement").Equal(byID("stop").Underlying()) {
		byID("verdict").Focus()
	}
	show("loading", shown)
	if shown {
		byID("loading-text").SetTextContent("Reading…")
		p.showResult(false)
		p.roots["verdict"].Draw()
	}
}
