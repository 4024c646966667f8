//go:build js && wasm

package page

import (
	"fmt"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay"
)

// revealCurrent scrolls the calls pane, and never the page, to what the event
// touched. A message that has just opened shows its card from the top.
func (p *Page) revealCurrent(opened bool) {
	calls := byID("calls").Underlying()
	card := calls.Call("querySelector", fmt.Sprintf(`[data-block="%d"]`, p.view.Cards.Current))
	if !card.Truthy() {
		return
	}
	arriving := card.Get("dataset").Get("state").String() != string(replay.Complete)
	if opened && !arriving && p.overview.Healthy {
		calls.Set("scrollTop", 0)
		return
	}
	if opened {
		calls.Set("scrollTop", card.Get("offsetTop"))
	}
	if preview := card.Call("querySelector", ".preview"); arriving && preview.Truthy() {
		preview.Set("scrollTop", preview.Get("scrollHeight"))
	}
	for _, selector := range []string{".offending.current", ".run.current", ".offending", ".run:last-child"} {
		if run := card.Call("querySelector", selector); run.Truthy() {
			scrollWithin(run.Call("closest", "pre"), run)
			scrollWithin(calls, run.Call("closest", "pre"))
			return
		}
	}
}

// revealReading shows the string that the user has asked to read.
func revealReading() {
	if reading := byID("calls").Underlying().Call("querySelector", ".reading"); reading.Truthy() {
		reading.Set("scrollTop", 0)
		reading.Get("parentElement").Get("lastElementChild").Call("scrollIntoView", map[string]any{"block": "nearest"})
	}
}

func scrollWithin(container, element js.Value) {
	outer, inner := container.Call("getBoundingClientRect"), element.Call("getBoundingClientRect")
	const margin = 8
	shift := max(0, inner.Get("bottom").Float()+margin-outer.Get("bottom").Float())
	if above := inner.Get("top").Float() - margin - outer.Get("top").Float(); above < 0 && shift == 0 {
		shift = above
	}
	if shift != 0 {
		container.Set("scrollTop", container.Get("scrollTop").Float()+shift)
	}
}
