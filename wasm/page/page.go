//go:build js && wasm

// Package page is the main thread's side: it turns what the user does into
// queries for the engine, and draws the answers.
package page

import (
	"encoding/json"
	"fmt"
	"slices"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay"
	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/pane"
	"github.com/toolreplay/toolreplay/wasm/patch"
)

// Page is the state of the page.
type Page struct {
	host  js.Value
	roots map[string]*patch.Root

	loaded   bool
	loads    int // counts loads, so that an answer about an earlier capture is dropped
	query    view.Query
	view     view.View
	overview *view.Overview
	edits    []func(*view.Query)
	asking   bool

	focusDrawn view.Focus

	intake
	playback
	tasks
	eventList
}

// Start wires the static shell to the engine.
func Start(host js.Value) {
	p := &Page{host: host, roots: map[string]*patch.Root{}}
	for id, home := range map[string]string{
		"verdict": "verdict", "message": "message", "timeline": "position", "rows": "events", "source": "events",
		"calls":    "calls",
		"findings": "findings", "schema-result": "schema", "schema-calls": "schema", "comparison": "other",
		"sharing": "share-task",
	} {
		p.roots[id] = patch.Mount(byID(id), byID(home))
	}
	byID("version").SetTextContent(replay.Version)
	p.listRows = rowsBeforeLayout
	p.listenToControls()
	p.listenToKeys()
	p.listenToList()
	p.listenToTimeline()
	p.listenToTasks()
	p.startIntake()
}

// edit changes the query. One query is under way at a time; edits made
// meanwhile are applied together, so a fast scrub skips frames and never lags.
func (p *Page) edit(change func(*view.Query)) {
	if p.loaded {
		p.edits = append(p.edits, change)
		p.ask()
	}
}

func (p *Page) ask() {
	if p.asking || len(p.edits) == 0 {
		return
	}
	q := &p.query
	q.From, q.Rows = q.Event, max(1, p.listRows)
	q.Move, q.Follow, q.Overview = view.Move{}, false, false
	// A jump needs the engine's answer before the next edit. A scrub does not.
	for len(p.edits) > 0 && (q.Move.Kind == "" || q.Move.Kind == view.ToFraction) {
		q.Move = view.Move{}
		p.edits[0](q)
		p.edits = p.edits[1:]
	}
	if q.Move.Kind == "" && q.Message == p.view.Message {
		p.drawPosition(q.Event, p.view.Events)
	}
	text, _ := json.Marshal(q) // plain data always marshals
	loads := p.loads
	p.asking = true
	await(p.host.Call("call", "view", string(text)), func(answer js.Value, failure *problem) {
		p.asking = false
		var answered view.View
		switch {
		case loads != p.loads || !p.loaded:
		case failure != nil:
			p.fail(failure)
		case json.Unmarshal([]byte(answer.String()), &answered) == nil:
			p.draw(answered)
		}
		p.ask()
	})
}

func (p *Page) draw(v view.View) {
	q := &p.query
	opened := q.Move.Kind == view.OpenCapture || q.Move.Kind == view.OpenMessage
	changedMessage := v.Message != p.view.Message
	p.view, q.Message, q.Event, q.Top = v, v.Message, v.Event, v.List.Top
	isOpen := func(key string) bool { return slices.Contains(q.Open, key) }
	if o := v.Overview; o != nil {
		p.overview = o
		p.showResult(true)
		p.roots["verdict"].Draw(pane.Verdict(o, p.usesSchema())...)
		p.drawChecked(o)
		p.roots["findings"].Draw(pane.Findings(o, isOpen)...)
		p.roots["message"].Draw(pane.Messages(o)...)
		byID("message").Underlying().Set("value", v.Message)
		show("message-choice", o.Messages > 1)
		show("time-choice", v.Timeline.HasTime)
	}
	p.drawPosition(v.Event, v.Events)
	p.roots["timeline"].Draw(pane.Timeline(v.Timeline)...)
	p.roots["source"].Draw(pane.Source(v.Source)...)
	p.roots["calls"].Draw(pane.Calls(v, isOpen)...)
	p.drawList(v.List)
	if q.Follow {
		p.revealCurrent(opened)
	}
	if q.Focus != p.focusDrawn && q.Focus.Set && q.Focus.Field > 0 {
		revealReading()
	}
	p.focusDrawn = q.Focus
	switch {
	case q.Move.Kind == view.OpenCapture:
		announce(p.overview.Title + ": " + p.overview.Sentence)
	case v.Announcement != "" && !opened && !changedMessage:
		announce(v.Announcement)
	case v.Event < q.From:
		announce("") // so that reaching the same state again is a change
	}
	if v.Overview != nil && (opened || changedMessage) {
		p.refreshTasks()
	}
}

func (p *Page) drawPosition(event, events int) {
	text := fmt.Sprintf("Event %d of %d", event, events)
	byID("position-text").SetTextContent(text)
	slider := byID("position").Underlying()
	slider.Set("max", events)
	slider.Set("value", event)
	slider.Call("setAttribute", "aria-valuetext", view.Number(event)+" of "+view.Number(events))
}

// showResult hides the panes while there is nothing to show in them.
func (p *Page) showResult(shown bool) {
	focused := document.Underlying().Get("activeElement")
	if !shown && focused.Truthy() && isWithin(focused, "#result") {
		byID("verdict").Focus()
	}
	show("result", shown)
}

func (p *Page) fail(failure *problem) {
	p.loaded, p.edits = false, nil
	p.pause()
	p.showResult(false)
	if failure.stoppedByUser {
		p.roots["verdict"].Draw(pane.Stopped()...)
	} else {
		p.roots["verdict"].Draw(pane.Problem(failure.text)...)
	}
	announce(pane.Sentence(failure.text))
}
