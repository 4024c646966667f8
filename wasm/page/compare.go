//go:build js && wasm

package page

import (
	"encoding/json"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/pane"
)

// readOther keeps the second capture's bytes, since its file may change.
func (p *Page) readOther() {
	p.other = js.Undefined()
	p.roots["comparison"].Draw()
	if p.otherBox.empty() {
		p.setOtherIsA(false)
		return
	}
	p.otherReads++
	reads := p.otherReads
	await(p.host.Call("bytesOf", p.otherBox.value), func(bytes js.Value, failure *problem) {
		switch {
		case reads != p.otherReads || p.otherBox.empty():
		case failure != nil:
			p.roots["comparison"].Draw(pane.Trouble(failure.text)...)
		default:
			p.other = bytes
			p.otherBox.measured(bytes.Length())
			p.refreshPanel()
		}
	})
}

func (p *Page) compare() {
	if !p.other.Truthy() || !p.loaded {
		return
	}
	result, other, otherIsA := p.roots["comparison"], p.other, p.otherIsA
	p.call(func(answer js.Value, failure *problem) {
		var comparison view.Comparison
		switch {
		case !other.Equal(p.other):
		case failure != nil:
			result.Draw(pane.Trouble(failure.text)...)
		case json.Unmarshal([]byte(answer.String()), &comparison) == nil:
			result.Draw(pane.Comparison(comparison, otherIsA)...)
			announce(comparison.Summary)
		}
	}, "compare", other, otherIsA)
}

func (p *Page) setOtherIsA(isA bool) {
	p.otherIsA = isA
	byID("other-side").SetTextContent(map[bool]string{true: "A", false: "B"}[isA])
}

// visitOther replays the second capture. The two change boxes, and each keeps its side of the comparison.
func (p *Page) visitOther(message, event int) {
	loaded, other := p.capture.content, p.otherBox.content
	if loaded.value.IsUndefined() {
		notify("A script loaded the capture above, so the two cannot change places.")
		return
	}
	p.setOtherIsA(!p.otherIsA)
	p.otherBox.put(loaded)
	p.capture.put(other)
	p.nextLanding = &place{message, event}
	p.loadAnother()
	p.readOther()
	notify("The two captures have changed places. Compare has the other one.")
}
