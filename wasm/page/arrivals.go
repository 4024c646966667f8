//go:build js && wasm

package page

import (
	"cmp"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
)

// boxFor returns the box that takes a paste or a drop on target: that of the panel in view, unless target is above it.
func (p *Page) boxFor(target js.Value) *box {
	isOutside := isWithin(target, "header, .intake, #verdict") || byID("result").Underlying().Get("hidden").Bool()
	switch {
	case !isOutside && p.panel == view.SchemaPanel:
		return p.schemaBox
	case !isOutside && p.panel == view.ComparePanel:
		return p.otherBox
	}
	return p.capture
}

func (p *Page) routePaste(event js.Value) {
	if !hasFocus("search") {
		b := p.boxFor(document.Underlying().Get("activeElement"))
		b.receive(event, event.Get("clipboardData"), hasFocus(b.id))
	}
}

func (p *Page) pickFileFor(b *box) {
	p.pickFor = b
	byID("file").Click()
}

func (p *Page) pickFile(js.Value) {
	picker, b := byID("file").Underlying(), cmp.Or(p.pickFor, p.capture)
	p.pickFor = nil
	if files := picker.Get("files"); files.Length() > 0 {
		b.set(filesContent(files))
		picker.Set("value", "") // so that the same file can be picked again
	}
}

func (p *Page) listenToDrops() {
	const dragPause = 200 // milliseconds without dragover, after which the file has left
	var leaving timer
	isOwnText := false // the user is moving text that is already on the page
	on(document, "dragstart", func(js.Value) { isOwnText = true })
	on(document, "dragend", func(js.Value) { isOwnText = false })
	on(document, "dragover", func(event js.Value) {
		hasFiles := event.Get("dataTransfer").Get("types").Call("includes", "Files").Bool()
		if hasFiles || !isOwnText && !isWithin(event.Get("target"), "textarea, #search") {
			event.Call("preventDefault")
			show("dropping", true)
			leaving.set(dragPause, func() { show("dropping", false) })
		}
	})
	on(document, "drop", func(event js.Value) {
		data, target := event.Get("dataTransfer"), event.Get("target")
		switch b := p.boxFor(target); {
		case startsWithFolder(data):
			event.Call("preventDefault")
			notify("That is a folder. Drop one of the files in it.")
		case data.Get("files").Length() > 0 || !isOwnText && !isWithin(target, "#search"):
			b.receive(event, data, target.Equal(byID(b.id).Underlying()))
		}
	})
}

func startsWithFolder(data js.Value) bool {
	for i, items := 0, data.Get("items"); i < items.Length(); i++ {
		if entry := items.Index(i).Call("webkitGetAsEntry"); entry.Truthy() {
			return entry.Get("isDirectory").Bool()
		}
	}
	return false
}
