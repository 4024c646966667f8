//go:build js && wasm

package page

import (
	"fmt"
	"math"
	"syscall/js"

	"github.com/toolreplay/toolreplay/wasm/pane"
)

const (
	rowHeight        = 26 // as in style.css
	rowsBeforeLayout = 12
	maxSpacerHeight  = 8e6
	unknownTop       = -2 // no scroll position is near it
)

// scroller is a list box that draws only its visible rows, which stay in place
// while a spacer scrolls behind them. The spacer is scaled, since no element
// may be taller than some millions of pixels.
type scroller struct {
	id           string
	rows, total  int
	top          float64 // the scroll position last seen or set
	spacerHeight float64
}

func newScroller(id string, scrolled func(top int), resized func()) *scroller {
	s, list := &scroller{id: id, rows: rowsBeforeLayout}, byID(id).Underlying()
	listen(list, "scroll", func(js.Value) {
		top := list.Get("scrollTop").Float()
		if math.Abs(top-s.top) >= 1 && s.top != unknownTop {
			s.top = top
			scrolled(int(math.Round(top / max(1, s.spacerHeight) * float64(s.hiddenRows()))))
		}
	})
	js.Global().Get("ResizeObserver").New(js.FuncOf(func(js.Value, []js.Value) any {
		height := list.Get("clientHeight").Int()
		if height == 0 {
			s.top = unknownTop // a hidden element may lose its position
		} else if height/rowHeight != s.rows || s.top == unknownTop {
			s.rows = height / rowHeight
			resized()
		}
		return nil
	})).Call("observe", list)
	return s
}

func (s *scroller) hiddenRows() int { return max(0, s.total-s.rows) }

// place fits the scroll bar to the rows just drawn. Selected is an index among them, or -1.
func (s *scroller) place(total, top, selected int, follow bool) {
	s.total = total
	element := byID(s.id)
	if height := min(float64(s.hiddenRows()*rowHeight), maxSpacerHeight); height != s.spacerHeight {
		s.spacerHeight, s.top = height, unknownTop // the browser may move it to fit
		byID(s.id+"-spacer").Style().SetProperty("height", fmt.Sprintf("%.0fpx", height), "")
	}
	position := s.spacerHeight * float64(top) / float64(max(1, s.hiddenRows()))
	if (follow || s.top == unknownTop) && math.Abs(position-s.top) >= 1 {
		element.Underlying().Set("scrollTop", position)
		s.top = position
		if element.Underlying().Get("clientHeight").Int() == 0 {
			s.top = unknownTop
		}
	}
	if selected >= 0 {
		element.SetAttribute("aria-activedescendant", pane.RowID(s.id, selected))
	} else {
		element.RemoveAttribute("aria-activedescendant")
	}
}
