//go:build js && wasm

package page

import (
	"fmt"
	"strings"
	"syscall/js"
)

// typingPause is how many milliseconds without a key start a read.
const typingPause = 150

// box is a text box that can also hold a file or a long paste.
type box struct {
	id string
	content
	changed  func()
	replaced func(old content) // the user's content is about to go
	typing   timer
	reads    int      // see nextRead
	wasPut   js.Value // the text in the box when the page last set it
	taken    string   // what the user last cut or copied from it
	joined   string   // its earlier text with the latest paste added, which is on offer
}

func newBox(id string, changed func(), replaced func(content)) *box {
	b := &box{id: id, content: content{value: valueOf(id)}, changed: changed, replaced: replaced}
	on(byID(id), "beforeinput", func(event js.Value) {
		switch isUndo := event.Get("inputType").String() == "historyUndo"; {
		case isUndo && valueOf(id).Equal(b.wasPut): // the browser would replay edits to an earlier text on this one
			event.Call("preventDefault")
			notify("There is no edit to undo. To get an earlier text back, use Restore.")
		case !isUndo && (b.held || b.isAllSelected()):
			b.replaced(b.content)
		}
	})
	on(byID(id), "input", func(js.Value) {
		b.content = content{value: valueOf(id), typed: true}
		b.showNote()
		b.typing.set(typingPause, changed)
	})
	for _, name := range []string{"cut", "copy"} {
		on(byID(id), name, func(js.Value) { _, b.taken, _ = b.aroundSelection() })
	}
	on(byID(id+"-add"), "click", func(js.Value) {
		b.put(textContent(js.ValueOf(b.joined)))
		changed()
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

func (b *box) aroundSelection() (before, selected, after string) {
	element := byID(b.id).Underlying()
	start, end := element.Get("selectionStart"), element.Get("selectionEnd")
	text := js.Global().Get("Object").Invoke(element.Get("value"))
	return text.Call("slice", 0, start).String(), text.Call("slice", start, end).String(),
		text.Call("slice", end).String()
}

func (b *box) isAllSelected() bool {
	element := byID(b.id).Underlying()
	return element.Get("selectionEnd").Int()-element.Get("selectionStart").Int() == element.Get("textLength").Int()
}

// receive handles a paste or a drop. An edit inside the box is left to the browser, with its caret and undo.
// Anything else replaces the text, since two captures run together get a false verdict.
func (b *box) receive(event, data js.Value, inside bool) {
	incoming := textContent(data.Call("getData", "text/plain"))
	if files := data.Get("files"); files.Length() > 0 && (incoming.empty() || event.Get("type").String() == "drop") {
		incoming = filesContent(files)
	}
	if incoming.empty() {
		return
	}
	mayJoin := b.isUsers() && !b.held && !incoming.held && !(inside && b.isAllSelected())
	if mayJoin && inside && event.Get("isTrusted").Bool() && b.isEdit(incoming.value.String()) {
		return
	}
	event.Call("preventDefault")
	joined := ""
	if mayJoin {
		joined = b.joinedWith(incoming.value.String(), inside)
	}
	b.set(incoming)
	b.joined = joined
	show(b.id+"-add", mayJoin)
}

// isEdit tells a piece of a capture from a capture. A piece is text from the box itself,
// one server-sent event, or a short line that is neither JSON nor an error:
//
//	data: {"type":"ping"}
//	Oslo"}
func (b *box) isEdit(text string) bool {
	const shortLine = 80
	trimmed := strings.TrimSpace(text)
	isEvent := strings.HasPrefix(trimmed, "data:") || strings.HasPrefix(trimmed, "event:")
	isShortLine := len(trimmed) <= shortLine && !strings.Contains(trimmed, "\n")
	isError := strings.Contains(trimmed, "Error") || strings.Contains(trimmed, "Exception")
	return text == b.taken || isEvent && strings.Count("\n"+trimmed, "\ndata:") <= 1 ||
		isShortLine && !isError && !strings.HasPrefix(trimmed, "{") && !strings.HasPrefix(trimmed, "[")
}

// joinedWith puts a paste where the caret is, if that is meant: over a selection, at a line's start, or
// as a JSON value. Otherwise the click was only to focus the box, and it goes at the end.
func (b *box) joinedWith(text string, inside bool) string {
	before, selected, after := b.aroundSelection()
	isValue := !strings.Contains(strings.TrimSpace(text), "\n") && strings.ContainsAny(text[:1], "{[")
	isAtLineStart := before == "" || strings.HasSuffix(before, "\n")
	if inside && (selected != "" || isAtLineStart || isValue && after != "") {
		return before + text + after
	}
	return strings.TrimRight(before+selected+after, "\n") + "\n\n" + text
}

func (b *box) clear() { b.set(content{value: js.ValueOf("")}) }

func (b *box) set(c content) {
	b.replaced(b.content)
	b.put(c)
	b.changed()
}

func (b *box) put(c content) {
	b.typing.stop()
	c.typed = false
	b.content = c
	element := byID(b.id).Underlying()
	element.Set("scrollTop", 0) // first, so that it forces no layout of the new text
	if c.held {
		element.Set("value", "")
	} else {
		element.Set("value", c.value)
	}
	b.wasPut = valueOf(b.id)
	b.showNote()
}

// nextRead returns a test that holds until the next call, by which a late answer about older content is dropped.
func (b *box) nextRead() (stillCurrent func() bool) {
	b.reads++
	reads := b.reads
	return func() bool { return reads == b.reads }
}

// measured gives a long paste its size, which is known once it has been encoded.
func (b *box) measured(bytes int) {
	if b.note == longPaste {
		b.note = fmt.Sprintf("Pasted text, %s: too long to show here.", size(bytes))
		b.showNote()
	}
}

func (b *box) showNote() {
	byID(b.id + "-note").SetTextContent(b.note)
	byID(b.id).Underlying().Call("toggleAttribute", "data-held", b.held)
	withdraw(b.id+"-add", b.id)
}
