//go:build js && wasm

package page

import (
	"fmt"
	"strings"
	"syscall/js"

	"github.com/toolreplay/toolreplay/wasm/pane"
)

// tasks are the four questions after "what broke?": schema, compare, share, export.
type tasks struct {
	schemaBox, otherBox *box
	schema              js.Value // the bytes of a schema that the engine can read
	schemaFor           string   // the example that was on view when it was given
	other               js.Value // the bytes of the second capture
	otherIsA            bool
	markdown            string // the bug report on view
}

func (p *Page) listenToTasks() {
	p.schemaBox, p.otherBox = newSideBox("schema", p.readSchema), newSideBox("other", p.readOther)
	on(byID("share-panel"), "change", func(js.Value) { p.previewSharing() })
	fromDisk := js.Global().Get("location").Get("protocol").String() == "file:"
	show("copy-link", !fromDisk)
	show("no-link", fromDisk)
}

// call asks the engine about the loaded capture, and drops a late answer.
func (p *Page) call(then func(js.Value, *problem), args ...any) {
	loads := p.loads
	await(p.host.Call("call", args...), func(value js.Value, failure *problem) {
		if loads == p.loads {
			then(value, failure)
		}
	})
}

func (p *Page) doTask(action string, with []int) {
	then := func(use func(js.Value)) func(js.Value, *problem) {
		return func(value js.Value, failure *problem) {
			if failure != nil {
				notify(pane.Sentence(failure.text))
				return
			}
			use(value)
		}
	}
	saveAs := func(name string) func(js.Value, *problem) {
		return then(func(bytes js.Value) { download(bytes, name) })
	}
	message, event := p.view.Message, p.view.Event
	switch action {
	case "pick-schema":
		p.pickFileFor(p.schemaBox)
	case "pick-other":
		p.pickFileFor(p.otherBox)
	case "clear-schema":
		p.schemaBox.clear()
	case "clear-other":
		p.otherBox.clear()
	case "swap":
		p.setOtherIsA(!p.otherIsA)
		p.compare()
	case "visit-other":
		p.visitOther(with[0], with[1])
	case "copy-raw":
		p.call(then(func(text js.Value) { copyText(text, "the raw text") }), "copy", message, event, with[0], false)
	case "copy-input":
		p.call(then(func(text js.Value) { copyText(text, "the input") }), "copy", message, event, with[0], true)
	case "copy-report":
		if p.markdown != "" {
			copyText(js.ValueOf(p.markdown), "the bug report")
		}
	case "copy-link":
		location := js.Global().Get("location")
		address := location.Get("origin").String() + location.Get("pathname").String()
		copyLink := func(fragment js.Value) { copyText(js.ValueOf(address+"#"+fragment.String()), "the link") }
		p.call(then(copyLink), "link", maskLevel(), message, event)
	case "save-shared":
		p.call(saveAs("toolreplay-shared.txt"), "file", "shared", maskLevel())
	case "save-report":
		p.call(saveAs("toolreplay-report.json"), "file", "report")
	case "save-sse", "save-jsonl":
		format, name, until := strings.TrimPrefix(action, "save-"), "fixture", p.view.Events
		if isChecked("cut") {
			name, until = fmt.Sprint("fixture-to-event-", event), event
		}
		p.call(saveAs(name+"."+format), "file", format, message, until)
	}
}
