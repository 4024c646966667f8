//go:build js && wasm

package page

import "github.com/toolreplay/toolreplay/replay/view"

// playback steps at a pace that suits the message's length. It is not the
// stream's own pace, which a capture seldom records.
type playback struct {
	playing bool
	beat    timer
}

const (
	playTime     = 12_000 // milliseconds for a long message
	slowestBeat  = 450
	quickestBeat = 40
)

func (p *Page) togglePlay() {
	switch {
	case p.playing:
		p.pause()
	case p.view.Event >= p.view.Events:
		p.playFrom(0)
	default:
		p.playFrom(p.view.Event)
	}
}

func (p *Page) playFrom(event int) {
	p.goTo(event)
	p.playing = true
	byID("play").SetTextContent("Pause")
	show("cancel", true)
	p.schedule()
}

func (p *Page) schedule() {
	beat := max(quickestBeat, min(slowestBeat, playTime/max(1, p.view.Events)))
	stride := max(1, p.view.Events*beat/playTime)
	p.beat.set(beat, func() {
		p.schedule()
		p.advance(func(q *view.Query) {
			q.Event = min(p.view.Events, q.Event+stride)
			if q.Event == p.view.Events {
				p.pause()
			}
		})
	})
}

func (p *Page) pause() {
	if p.playing {
		p.playing = false
		p.beat.stop()
		byID("play").SetTextContent("Play")
		withdraw("cancel", "play")
	}
}

// cancel leaves the open calls cancelled in this replay. The report is untouched.
func (p *Page) cancel() {
	p.pause()
	p.edit(func(q *view.Query) { q.Cancelled, q.Move.Kind = true, view.Cancel })
}
