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
		if hasModifier(event) || usesKey(target, key) {
			return
		}
		rows := map[string]int{"ArrowUp": -1, "ArrowDown": 1, "PageUp": -p.query.Rows, "PageDown": p.query.Rows}[key]
		switch action := keyActions[key]; {
		case rows != 0 && isWithin(target, "#events"):
			p.jump(view.ByRows, float64(rows))
		case p.canDo(action):
			p.do(action, nil)
		default:
			return
		}
		event.Call("preventDefault")
	})
}

func hasModifier(event js.Value) bool {
	return event.Get("ctrlKey").Truthy() || event.Get("metaKey").Truthy() || event.Get("altKey").Truthy()
}

// usesKey reports a control to which the key means something of its own.
func usesKey(target js.Value, key string) bool {
	if isWithin(target, "textarea, select, dialog, [type=search], [type=radio]") {
		return true
	}
	return key == " " && isWithin(target, "button, summary, a, [type=checkbox], [type=file]")
}

func (p *Page) canDo(action string) bool {
	switch action {
	case "":
		return false
	case "keys":
		return true
	case "cancel":
		return p.loaded && p.playing
	}
	return p.loaded
}
