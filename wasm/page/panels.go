//go:build js && wasm

package page

import (
	"fmt"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/pane"
)

func (p *Page) listenToPanels() {
	on(byID("panels"), "click", func(event js.Value) {
		if name := event.Get("target").Get("dataset").Get("panel"); name.Truthy() {
			p.showPanel(view.Panel(name.String()))
			p.edit(func(q *view.Query) { q.Page, q.Follow = 0, true })
			p.refreshPanel()
		}
	})
}

func (p *Page) showPanel(panel view.Panel) {
	if panel == p.panel {
		return
	}
	p.pause()
	show(string(panel)+"-panel", true)
	withdraw(string(p.panel)+"-panel", string(panel)+"-panel")
	byID(string(p.panel)+"-button").SetAttribute("aria-pressed", "false")
	byID(string(panel)+"-button").SetAttribute("aria-pressed", "true")
	p.panel = panel
}

// refreshPanel works out what is too slow to work out for a panel that is not in view.
func (p *Page) refreshPanel() {
	switch p.panel {
	case view.ComparePanel:
		p.compare()
	case view.SharePanel:
		p.previewSharing()
	default:
	}
}

func (p *Page) drawPanel(v view.View, isAnotherMessage bool) {
	switch {
	case v.Conversation != nil:
		p.roots["conversation"].Draw(pane.Conversation(v.Conversation, p.query.OnlyFaulty)...)
		if p.query.Follow {
			revealTrip()
		}
	case v.Checked != nil:
		p.drawChecked(v.Checked)
	case p.panel == view.ExportPanel:
		byID("export-position").SetTextContent(fmt.Sprintf("(%d of %d)", v.Event, v.Events))
	case p.query.Move.Kind == view.OpenCapture, isAnotherMessage && p.panel == view.SharePanel:
		p.refreshPanel()
	}
}
