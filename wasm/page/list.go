//go:build js && wasm

package page

import (
	"fmt"
	"math"
	"slices"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/pane"
)

// The event list draws only its visible rows, which stay in place while a
// spacer scrolls behind them. The spacer is scaled, since no element may be
// taller than some millions of pixels.
const (
	rowHeight        = 26 // as in style.css
	rowsBeforeLayout = 12
	maxSpacerHeight  = 8e6
)

type eventList struct {
	listRows     int
	listTop      float64 // the scroll position last seen or set
	spacerHeight float64
}

func (p *Page) listenToList() {
	list := byID("events").Underlying()
	listen(list, "scroll", func(js.Value) {
		top := list.Get("scrollTop").Float()
		if math.Abs(top-p.listTop) < 1 {
			return
		}
		p.listTop = top
		row := int(math.Round(top / max(1, p.scrollRange()) * float64(p.hiddenRows())))
		p.edit(func(q *view.Query) { q.Top = row })
	})
	narrow := func(js.Value) {
		filter, search := valueOf("filter").String(), valueOf("search").String()
		p.edit(func(q *view.Query) { q.Filter, q.Search, q.Top, q.Follow = filter, search, 0, true })
	}
	on(byID("filter"), "change", narrow)
	on(byID("search"), "input", narrow)
	js.Global().Get("ResizeObserver").New(js.FuncOf(func(js.Value, []js.Value) any {
		if height := list.Get("clientHeight").Int(); height > 0 && height/rowHeight != p.listRows {
			p.listRows = height / rowHeight
			p.edit(func(q *view.Query) { q.Follow = true })
		}
		return nil
	})).Call("observe", list)
}

func (p *Page) hiddenRows() int { return max(0, p.view.List.Total-p.query.Rows) }

func (p *Page) scrollRange() float64 { return min(float64(p.hiddenRows()*rowHeight), maxSpacerHeight) }

func (p *Page) drawList(list view.List) {
	p.roots["rows"].Draw(pane.Events(list, p.view.Event)...)
	element := byID("events")
	if height := p.scrollRange(); height != p.spacerHeight {
		p.spacerHeight = height
		byID("spacer").Style().SetProperty("height", fmt.Sprintf("%.0fpx", height), "")
	}
	top := p.scrollRange() * float64(list.Top) / float64(max(1, p.hiddenRows()))
	if p.query.Follow && math.Abs(top-p.listTop) >= 1 {
		p.listTop = top
		element.Underlying().Set("scrollTop", top)
	}
	if row := slices.IndexFunc(list.Rows, func(r view.Row) bool { return r.Event == p.view.Event }); row >= 0 {
		element.SetAttribute("aria-activedescendant", pane.RowID(row))
	} else {
		element.RemoveAttribute("aria-activedescendant")
	}
}
