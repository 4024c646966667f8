//go:build js && wasm

package page

import (
	"slices"
	"strconv"
	"strings"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
)

// listenToControls serves every control that names an action in data-do.
func (p *Page) listenToControls() {
	on(document, "click", func(event js.Value) {
		control := event.Get("target").Call("closest", "[data-do], .run")
		if !control.Truthy() {
			return
		}
		data := control.Get("dataset")
		if data.Get("do").Truthy() {
			p.do(data.Get("do").String(), numbers(data.Get("with")))
		} else if js.Global().Call("getSelection").Get("isCollapsed").Bool() { // else the user is selecting text
			p.do("go", numbers(data.Get("event")))
		}
	})
	on(document, "toggle", func(event js.Value) {
		if key := event.Get("target").Get("dataset").Get("key"); key.Truthy() {
			p.toggle(key.String(), event.Get("target").Get("open").Bool())
		}
	})
	on(byID("position"), "input", func(js.Value) { p.do("go", numbers(valueOf("position"))) })
	on(byID("time-axis"), "change", func(js.Value) {
		checked := isChecked("time-axis")
		p.edit(func(q *view.Query) { q.TimeAxis = checked })
	})
}

func numbers(text js.Value) (list []int) {
	if !text.Truthy() {
		return nil
	}
	for field := range strings.FieldsSeq(text.String()) {
		n, _ := strconv.Atoi(field)
		list = append(list, n)
	}
	return list
}

func (p *Page) do(action string, with []int) {
	switch action {
	case "start":
		p.goTo(0)
	case "previous":
		p.move(func(q *view.Query) { q.Event = max(0, q.Event-1) })
	case "next":
		p.move(func(q *view.Query) { q.Event = min(p.view.Events, q.Event+1) })
	case "end":
		p.goTo(p.view.Events)
	case "go":
		p.goTo(with[0])
	case "finding":
		hasEvent := func(f view.Finding) bool { return f.Event > 0 }
		hasOthers := p.view.Exchanges != nil && p.view.Exchanges.Faulty > 0
		if p.overview != nil && !slices.ContainsFunc(p.overview.Findings, hasEvent) && !hasOthers {
			notify("No event has a finding.")
		}
		p.jump(view.ToFinding, 0)
	case "change":
		p.jump(view.ToChange, 0)
	case "line":
		p.jump(view.ToLine, float64(with[0]))
	case "show":
		p.move(func(q *view.Query) { q.Event, q.Focus = with[0], focusAt(with) })
	case "point":
		p.visit(p.view.Message, with)
	case "visit":
		p.visit(with[0], with[1:])
	case "open":
		p.move(func(q *view.Query) { q.Message, q.Page, q.Overview, q.Move.Kind = with[0], 0, true, view.OpenMessage })
	case "hit":
		p.search(with[0])
	case "page":
		p.edit(func(q *view.Query) { q.Page = with[0] })
	case "read":
		p.edit(func(q *view.Query) {
			q.Hit = 0
			q.Focus = view.Focus{Set: true, Block: with[0], Offset: with[1], Field: with[2], Page: with[3]}
		})
	case "play":
		p.togglePlay()
	case "cancel":
		p.cancel()
	case "retry":
		p.playFrom(with[0])
	case "keys":
		byID("keys").Underlying().Call("showModal")
	case "close-keys":
		byID("keys").Underlying().Call("close")
	case "back":
		p.goBack()
	case "example":
		p.chooseExample(with[0])
	case "pick-capture":
		p.pickFileFor(p.capture)
	case "clear":
		p.capture.clear()
	case "stop":
		p.host.Call("stop")
	case "read-again":
		p.load(nil)
	default:
		p.doTask(action, with)
	}
}

// move is an edit by which the user leaves the current event.
func (p *Page) move(change func(*view.Query)) {
	p.pause()
	p.advance(change)
}

func (p *Page) advance(change func(*view.Query)) {
	p.edit(func(q *view.Query) {
		q.Cancelled, q.Follow, q.Focus.Set, q.Hit = false, true, false, 0
		change(q)
	})
}

func (p *Page) goTo(event int) { p.move(func(q *view.Query) { q.Event = event }) }

func (p *Page) jump(kind view.MoveKind, by float64) {
	p.move(func(q *view.Query) { q.Move = view.Move{Kind: kind, By: by} })
}

// focusAt reads a link's spot: an event, and perhaps a block and an offset in it.
func focusAt(spot []int) view.Focus {
	if len(spot) == 1 {
		return view.Focus{}
	}
	return view.Focus{Set: true, Block: spot[1], Offset: spot[2]}
}

// visit shows a spot in the replay, wherever on the page the user is.
func (p *Page) visit(message int, spot []int) {
	p.showPanel(view.ReplayPanel)
	p.move(func(q *view.Query) {
		q.Overview = q.Overview || message != q.Message
		q.Message, q.Event, q.Focus = message, spot[0], focusAt(spot)
		p.afterDrawing = p.revealCharacter
	})
}

func (p *Page) toggle(key string, open bool) {
	needsNothing := key == view.ClientsKey && (p.overview == nil || !p.overview.ClientsDue)
	if needsNothing || p.isOpen(key) == open && len(p.edits) == 0 {
		return
	}
	p.edit(func(q *view.Query) {
		q.Open = slices.DeleteFunc(q.Open, func(k string) bool { return k == key })
		if open {
			q.Open = append(q.Open, key)
		}
		q.Overview = q.Overview || key == view.ClientsKey || key == view.SkippedKey
	})
}

func (p *Page) listenToTimeline() {
	timeline := byID("timeline")
	scrub := func(event js.Value) {
		box := document.Underlying().Call("getElementById", "tracks").Call("getBoundingClientRect")
		fraction := (event.Get("clientX").Float() - box.Get("left").Float()) / box.Get("width").Float()
		if p.lastEditScrubs && len(p.edits) > 0 { // so that a fast scrub skips frames and never lags
			p.edits = p.edits[:len(p.edits)-1]
		}
		p.jump(view.ToFraction, max(0, min(1, fraction)))
		p.lastEditScrubs = true
	}
	on(timeline, "pointerdown", func(event js.Value) {
		target, isMainButton := event.Get("target"), event.Get("button").Int() == 0
		if isMainButton && isWithin(target, ".tracks") && !isWithin(target, ".mark") {
			timeline.Underlying().Call("setPointerCapture", event.Get("pointerId"))
			scrub(event)
		}
	})
	on(timeline, "pointermove", func(event js.Value) {
		if timeline.Underlying().Call("hasPointerCapture", event.Get("pointerId")).Bool() {
			scrub(event)
		}
	})
}
