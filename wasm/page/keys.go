//go:build js && wasm

package page

import (
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
)

var keyActions = map[string]string{
	"ArrowLeft": "previous", "ArrowRight": "next", "Home": "start", "End": "end", " ": "play",
	"Escape": "cancel", "f": "finding", "s": "change", "?": "keys",
}

func (p *Page) listenToKeys() {
	on(document, "keydown", func(event js.Value) {
		key, target := event.Get("key").String(), event.Get("target")
		within := func(selector string) bool { return target.Call("closest", selector).Truthy() }
		if event.Get("ctrlKey").Truthy() || event.Get("metaKey").Truthy() || event.Get("altKey").Truthy() ||
			within("textarea, select, dialog, [type=search], [type=radio]") || key == " " && within("button, summary, a, [type=checkbox], [type=file]") {
			return
		}
		rows := map[string]int{"ArrowUp": -1, "ArrowDown": 1, "PageUp": -p.query.Rows, "PageDown": p.query.Rows}[key]
		switch action := keyActions[key]; {
		case rows != 0 && within("#events"):
			p.jump(view.ByRows, float64(rows))
		case action == "keys", action != "" && p.loaded && (action != "cancel" || p.playing):
			p.do(action, nil)
		default:
			return
		}
		event.Call("preventDefault")
	})
}
