//go:build js && wasm

package page

import (
	"slices"
	"strconv"
	"strings"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/site/examples"
	"github.com/toolreplay/toolreplay/wasm/patch"
	"github.com/toolreplay/toolreplay/wasm/tree"
)

// intake is how captures arrive: pasted, typed, dropped, picked, linked, or from the menu.
type intake struct {
	capture   *box
	earlier   []content // the user's own, replaced; the way back
	pickFor   *box      // the box that the file picker was opened for
	landing   *place
	linking   bool // the capture being set is the one in the address
	slowTimer timer
}

const maxEarlier = 20

func (p *Page) startIntake() {
	p.capture = newBox("capture", p.loadAnother, p.remember)
	options := []tree.Node{tree.El("option", tree.A("value", ""), "Examples…")}
	for i, example := range examples.All {
		options = append(options, tree.El("option", tree.A("value", i), example.Title))
	}
	patch.Mount(byID("examples"), byID("examples")).Draw(options...)
	on(byID("examples"), "change", func(js.Value) {
		if i, err := strconv.Atoi(valueOf("examples").String()); err == nil {
			p.capture.set(exampleContent(i))
		}
	})
	on(byID("file"), "change", p.pickFile)
	on(byID("file"), "cancel", func(js.Value) { p.pickFor = nil })
	on(document, "paste", p.routePaste)
	p.listenToDrops()
	listen(js.Global(), "hashchange", func(js.Value) { p.openLink() })
	p.host.Set("progress", js.FuncOf(func(_ js.Value, args []js.Value) any {
		byID("loading-text").SetTextContent("Reading: " + view.Count(args[0].Int(), "event") + " so far.")
		return nil
	}))
	p.host.Set("scripted", js.FuncOf(func(_ js.Value, args []js.Value) any {
		p.followScript(args[0])
		return nil
	}))

	switch early := p.host.Get("early"); {
	case early.Type() == js.TypeString:
		p.capture.set(textContent(early))
	case early.Truthy():
		p.capture.set(fileContent(early))
	case p.openLink():
	case p.capture.empty():
		p.capture.set(exampleContent(0))
		byID("examples").Underlying().Set("value", 0)
	default:
		p.load()
	}
	p.host.Delete("early")
}

func exampleContent(i int) content {
	return content{value: js.ValueOf(examples.All[i].Text()), example: true}
}

// remember keeps one long paste at most, since memory must not grow with each.
func (p *Page) remember(old content) {
	if !old.isUsers() {
		return
	}
	isLongText := func(c content) bool { return c.held != "" && c.value.Type() == js.TypeString }
	if isLongText(old) {
		p.earlier = slices.DeleteFunc(p.earlier, isLongText)
	}
	p.earlier = append(p.earlier, old)
	if len(p.earlier) > maxEarlier {
		// A file is still on disk; typed text is nowhere else.
		oldest := max(0, slices.IndexFunc(p.earlier, func(c content) bool { return c.value.Type() != js.TypeString }))
		p.earlier = slices.Delete(p.earlier, oldest, oldest+1)
	}
	show("back", true)
}

// goBack swaps in the latest thing replaced. What it replaces goes to the far end.
func (p *Page) goBack() {
	last, current := len(p.earlier)-1, p.capture.content
	p.capture.put(p.earlier[last])
	p.earlier = p.earlier[:last]
	if current.isUsers() {
		p.earlier = slices.Insert(p.earlier, 0, current)
	}
	if len(p.earlier) == 0 {
		byID("capture").Focus()
		show("back", false)
	}
	p.loadAnother()
}

// boxAt returns the box of the open panel that holds target, or else the capture's.
func (p *Page) boxAt(target js.Value) *box {
	for _, b := range []*box{p.schemaBox, p.otherBox} {
		panel := byID(b.id).Underlying().Call("closest", "details[open]")
		if panel.Truthy() && panel.Call("contains", target).Bool() {
			return b
		}
	}
	return p.capture
}

func (p *Page) routePaste(event js.Value) {
	if target := event.Get("target"); !target.Equal(byID("search").Underlying()) {
		b := p.boxAt(document.Underlying().Get("activeElement"))
		b.paste(event, target.Equal(byID(b.id).Underlying()))
	}
}

func (p *Page) pickFile(js.Value) {
	picker, b := byID("file").Underlying(), p.capture
	if p.pickFor != nil {
		b, p.pickFor = p.pickFor, nil
	}
	if files := picker.Get("files"); files.Length() > 0 {
		b.set(fileContent(files.Index(0)))
		picker.Set("value", "") // so that the same file can be picked again
	}
}

func (p *Page) listenToDrops() {
	const dragPause = 200 // milliseconds without dragover, after which the file has left
	var leaving timer
	on(document, "dragover", func(event js.Value) {
		if event.Get("dataTransfer").Get("types").Call("includes", "Files").Bool() {
			event.Call("preventDefault")
			show("dropping", true)
			leaving.set(dragPause, func() { show("dropping", false) })
		}
	})
	on(document, "drop", func(event js.Value) {
		if files := event.Get("dataTransfer").Get("files"); files.Length() > 0 {
			event.Call("preventDefault")
			p.boxAt(event.Get("target")).set(fileContent(files.Index(0)))
		}
	})
}

// openLink loads the capture in the address's fragment, if there is one.
func (p *Page) openLink() bool {
	fragment := strings.TrimPrefix(js.Global().Get("location").Get("hash").String(), "#")
	if !view.IsLink(fragment) {
		return false
	}
	link, err := view.OpenLink(fragment)
	if err != nil {
		p.fail(&problem{text: err.Error()})
		return true
	}
	p.landing, p.linking = &place{link.Message, link.Event}, true
	p.capture.set(textContent(js.ValueOf(string(link.Capture))))
	p.linking = false
	return true
}
