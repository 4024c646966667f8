//go:build js && wasm

package page

import (
	"fmt"
	"strings"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
)

// maxBoxText is the most that goes into a text box, which blocks on long text.
const maxBoxText = 100_000

// typingPause is how many milliseconds without a key start a read.
const typingPause = 150

// content is text or a file. It stays in JavaScript; only the worker reads it.
type content struct {
	value   js.Value // a string or a File
	held    string   // what it is, if it is kept outside the box
	example bool
}

func textContent(text js.Value) content {
	if length := lengthOf(text); length > maxBoxText {
		return content{value: text, held: fmt.Sprintf("Pasted text, %s: too long to show here.", size(length))}
	}
	return content{value: text}
}

func fileContent(file js.Value) content {
	name := view.Name(file.Get("name").String())
	return content{value: file, held: fmt.Sprintf("File %s, %s.", name, size(file.Get("size").Int()))}
}

func size(bytes int) string {
	if bytes < 1e3 {
		return view.Count(bytes, "byte")
	}
	if bytes < 1e6 {
		return fmt.Sprintf("%.1f KB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

func (c content) empty() bool {
	return c.held == "" && (c.value.IsUndefined() || lengthOf(c.value) == 0)
}

// isUsers reports content that the user gave, and that the page can put back.
func (c content) isUsers() bool { return !c.example && !c.empty() && !c.value.IsUndefined() }

// box is a text box that can also hold a file or a long paste.
type box struct {
	id string
	content
	changed  func()
	replaced func(old content) // the user's content is about to go
	typing   timer
	pasted   js.Value // a paste under way that replaces everything
}

func newBox(id string, changed func(), replaced func(content)) *box {
	element := byID(id).Underlying()
	b := &box{id: id, content: content{value: element.Get("value")}, changed: changed, replaced: replaced}
	listen(element, "input", func(event js.Value) {
		if b.held != "" {
			b.replaced(b.content)
		}
		// The box rewrites line ends, so a whole paste is taken from its event.
		b.content = content{value: element.Get("value")}
		if !b.pasted.IsUndefined() {
			b.value = b.pasted
		}
		b.pasted = js.Undefined()
		b.showHeld()
		delay := typingPause
		if event.Get("inputType").Equal(js.ValueOf("insertFromPaste")) {
			delay = 0
		}
		b.typing.set(delay, changed)
	})
	return b
}

// newSideBox is a box with a button that swaps back what it held before.
func newSideBox(id string, changed func()) *box {
	var earlier content
	b := newBox(id, changed, func(old content) {
		if !old.empty() {
			earlier = old
			show(id+"-back", true)
		}
	})
	on(byID(id+"-back"), "click", func(js.Value) { b.set(earlier) })
	return b
}

// paste handles a paste event. Inside the box, a short paste into the user's
// own text is left to the browser, with its caret and undo.
func (b *box) paste(event js.Value, inside bool) {
	data, element := event.Get("clipboardData"), byID(b.id).Underlying()
	text := data.Call("getData", "text/plain")
	incoming := textContent(text)
	if files := data.Get("files"); incoming.empty() && files.Length() > 0 {
		incoming = fileContent(files.Index(0))
	}
	switch {
	case incoming.empty():
	case inside && incoming.held == "" && !b.example && event.Get("isTrusted").Bool() && !splicesLine(element, text):
		selected := element.Get("selectionEnd").Int() - element.Get("selectionStart").Int()
		if selected == element.Get("textLength").Int() {
			b.pasted = text
		}
	default:
		event.Call("preventDefault")
		b.set(incoming)
	}
}

// splicesLine reports several lines pasted into the middle of one. Nobody means
// that: the click was only to focus the box, and the paste is to replace its text.
func splicesLine(element, text js.Value) bool {
	caret := element.Get("selectionStart").Int()
	hasSelection := caret != element.Get("selectionEnd").Int()
	if caret == 0 || hasSelection || !strings.Contains(strings.TrimSpace(text.String()), "\n") {
		return false
	}
	around := js.Global().Get("Object").Invoke(element.Get("value")).Call("slice", caret-1, caret+1).String()
	return caret < element.Get("textLength").Int() && !strings.Contains(around, "\n")
}

func (b *box) set(c content) {
	b.replaced(b.content)
	b.put(c)
	b.changed()
}

func (b *box) put(c content) {
	b.typing.stop()
	b.content = c
	element := byID(b.id).Underlying()
	element.Set("scrollTop", 0) // first, so that it forces no layout of the new text
	if c.held == "" {
		element.Set("value", c.value)
	} else {
		element.Set("value", "")
	}
	b.showHeld()
}

func (b *box) showHeld() {
	note := b.held
	if b.example {
		note = "This is a constructed example. Paste your own stream anywhere on the page, or drop a file."
	}
	byID(b.id + "-held").SetTextContent(note)
}
