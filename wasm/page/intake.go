//go:build js && wasm

package page

import (
	"slices"
	"strconv"
	"strings"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/site/examples"
	"github.com/toolreplay/toolreplay/wasm/pane"
	"github.com/toolreplay/toolreplay/wasm/patch"
)

// intake is how captures arrive: pasted, typed, dropped, picked, linked, or from the menu.
type intake struct {
	capture *box
	earlier []content // the user's own, replaced; the way back
	pickFor *box      // the box that the file picker was opened for
}

const maxEarlier = 20

func (p *Page) startIntake() {
	p.capture = newBox("capture", func() { p.loadAnother(nil) }, p.remember)
	var titles []string
	for _, example := range examples.All {
		titles = append(titles, example.Title)
	}
	patch.Mount(byID("examples"), byID("examples")).Draw(pane.Examples(titles)...)
	patch.Mount(byID("featured"), byID("capture")).Draw(pane.Featured(titles[:examples.Featured])...)
	on(byID("examples"), "change", func(js.Value) {
		if i, err := strconv.Atoi(valueOf("examples").String()); err == nil {
			p.chooseExample(i)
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

	p.host.Set("restarted", js.FuncOf(func(_ js.Value, args []js.Value) any {
		if p.phase == loaded { // a task has ended the engine; a read learns of it by its own failure
			p.unload()
			p.fail(&problem{text: args[0].String(), name: stopped})
		}
		return nil
	}))
	p.takeEarly()
}

// takeEarly loads the latest of what came before the module had started. The rest can be restored.
func (p *Page) takeEarly() {
	for replaced := p.host.Get("replaced"); replaced.Length() > 0; {
		p.remember(earlyContent(replaced.Call("shift")))
	}
	if early := p.host.Get("early"); !early.IsUndefined() {
		p.capture.put(earlyContent(early))
		p.host.Delete("early")
	}
	if p.capture.empty() && p.openLink() {
		return
	}
	p.loadAnother(nil)
}

func (p *Page) chooseExample(i int) {
	if hasFocus("welcome") {
		byID("verdict").Focus()
	}
	p.capture.set(content{
		value: js.ValueOf(examples.All[i].Text()), example: true,
		note: "This is a constructed example. Paste your own stream anywhere on the page, or drop a file.",
	})
	byID("examples").Underlying().Set("value", i)
}

// remember keeps one long paste at most, since memory must not grow with each.
func (p *Page) remember(old content) {
	if !old.isUsers() {
		return
	}
	if old.isLongText() {
		p.earlier = slices.DeleteFunc(p.earlier, content.isLongText)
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
		withdraw("back", "capture")
	}
	p.loadAnother(nil)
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
	shared := textContent(js.ValueOf(string(link.Capture)))
	shared.note = "From a shared link. Unless its sender chose otherwise, the values are masks: " +
		"rows of x and of digits stand for the real ones."
	shared.link = fragment
	p.remember(p.capture.content)
	p.capture.put(shared)
	p.loadAnother(&place{link.Message, link.Event})
	return true
}
