//go:build js && wasm

package page

import (
	"strings"
	"syscall/js"

	"honnef.co/go/js/dom/v2"
)

var (
	document dom.Document
	elements = map[string]dom.HTMLElement{}
)

func init() {
	if js.Global().Get("document").Truthy() {
		document = dom.GetWindow().Document()
	}
}

// byID returns an element of the static shell.
func byID(id string) dom.HTMLElement {
	if elements[id] == nil {
		node := &dom.BasicNode{Value: document.Underlying().Call("getElementById", id)}
		elements[id] = &dom.BasicHTMLElement{BasicElement: &dom.BasicElement{BasicNode: node}}
	}
	return elements[id]
}

func valueOf(id string) js.Value { return byID(id).Underlying().Get("value") }

func isWithin(element js.Value, selector string) bool {
	return element.Call("closest", selector).Truthy()
}

func isChecked(id string) bool { return byID(id).Underlying().Get("checked").Bool() }

// hasFocus reports that the focus is on an element of the shell, or inside it.
func hasFocus(id string) bool {
	return byID(id).Underlying().Call("contains", document.Underlying().Get("activeElement")).Bool()
}

// withdraw hides a control, and leaves its focus with another.
func withdraw(id, heir string) {
	if hasFocus(id) {
		byID(heir).Underlying().Call("focus", map[string]any{"preventScroll": true})
	}
	show(id, false)
}

func show(id string, shown bool) { byID(id).Underlying().Set("hidden", !shown) }

// on listens with the bare event; wrapping each one costs more than handling it.
func on(target interface{ Underlying() js.Value }, name string, handle func(event js.Value)) {
	listen(target.Underlying(), name, handle)
}

func listen(target js.Value, name string, handle func(event js.Value)) {
	// Capturing also catches events that do not bubble, such as toggle.
	target.Call("addEventListener", name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	}), true)
}

// timer runs one function later. Setting it again replaces the one before.
type timer struct {
	id   js.Value
	fire js.Func
	task func()
}

func (t *timer) set(milliseconds int, task func()) {
	t.stop()
	t.task = task
	if !t.fire.Truthy() {
		t.fire = js.FuncOf(func(js.Value, []js.Value) any {
			t.task()
			return nil
		})
	}
	t.id = js.Global().Call("setTimeout", t.fire, milliseconds)
}

func (t *timer) stop() { js.Global().Call("clearTimeout", t.id) }

// problem is a rejected promise's error.
type problem struct {
	text, name string
}

// The names of the errors that site/engine.js makes.
const (
	stopped     = "Stopped"
	fileChanged = "FileChanged"
)

func await(promise js.Value, then func(value js.Value, failure *problem)) {
	var resolved, rejected js.Func
	settle := func(value js.Value, failure *problem) {
		resolved.Release()
		rejected.Release()
		then(value, failure)
	}
	resolved = js.FuncOf(func(_ js.Value, args []js.Value) any {
		settle(args[0], nil)
		return nil
	})
	rejected = js.FuncOf(func(_ js.Value, args []js.Value) any {
		settle(js.Undefined(), &problem{text: args[0].Get("message").String(), name: args[0].Get("name").String()})
		return nil
	})
	promise.Call("then", resolved, rejected)
}

// announce speaks through the page's one status element.
func announce(text string) { byID("status").SetTextContent(strings.ReplaceAll(text, "`", "")) }

var toastTimer timer

// notify says something briefly, on screen and aloud.
func notify(text string) {
	announce(text)
	byID("toast").SetTextContent(text)
	show("toast", true)
	const shortestToast, perCharacter = 2000, 40 // milliseconds
	toastTimer.set(shortestToast+perCharacter*len(text), func() { show("toast", false) })
}

// lengthOf measures a JavaScript string without copying it into Go, as even Truthy does.
func lengthOf(text js.Value) int { return js.Global().Get("Object").Invoke(text).Length() }

func copyText(text js.Value, what string) {
	clipboard := js.Global().Get("navigator").Get("clipboard")
	if !clipboard.Truthy() {
		notify("This browser allows no copying here. Select the text, and copy it by hand.")
		return
	}
	await(clipboard.Call("writeText", text), func(_ js.Value, failure *problem) {
		if failure != nil {
			notify("The browser refused to copy. Select the text, and copy it by hand.")
			return
		}
		notify("Copied " + what + ".")
	})
}

var lastDownload js.Value

func download(bytes js.Value, name string) {
	urls := js.Global().Get("URL")
	if lastDownload.Truthy() {
		urls.Call("revokeObjectURL", lastDownload)
	}
	blob := js.Global().Get("Blob").New([]any{bytes}, map[string]any{"type": "application/octet-stream"})
	lastDownload = urls.Call("createObjectURL", blob)
	link := document.CreateElement("a")
	link.SetAttribute("href", lastDownload.String())
	link.SetAttribute("download", name)
	link.Underlying().Call("click")
}
