package check

import (
	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// StreamsMixed stands in for every other finding of its messages.
var StreamsMixed = &Check{
	Code: "streams-mixed", Severity: Gap,
	When:  "Events of several requests are interleaved, and nothing in the lines or the events tells them apart. The mixture is not diagnosed.",
	Cause: "Concurrent requests that write to one log.",
	Fix:   "Log a request id on each line, such as `[req 7]` or `request_id=7`, or capture one request alone.",
	onMessage: func(p *pass) {
		if p.Mixed {
			p.report(1, "The streams of several requests are mixed here, so they are not diagnosed.",
				"A second response starts before the first ends, both go on, and nothing says which event belongs to which.")
		}
	},
}

// StreamError is a failure that the stream itself reports.
var StreamError = &Check{
	Code: "stream-error", Severity: Error,
	When:     "The stream carries an error event, or a stop reason that means failure. The HTTP status was still 200.",
	Cause:    "Provider load, or a call that the server could not parse.",
	Symptoms: []string{"overloaded_error", "APIError: Overloaded", "MALFORMED_FUNCTION_CALL", "error parsing tool call"},
	Fix:      "Run none of this response's calls, and retry the request. If the model's call was malformed, simplify the tool's schema.",
	onMessage: func(p *pass) {
		if failure := p.Failure; failure.Event > 0 {
			headline, detail := text("The stream reports an error in event %d.", failure.Event), ""
			if failure.Word != "" {
				headline = text("The stream reports %s in event %d.", quote(failure.Word), failure.Event)
			}
			if failure.Detail != "" {
				detail = "It says " + phrase.Code(wtf8.Head(failure.Detail, 400))
			}
			p.report(failure.Event, headline, detail).Symptom = ""
		}
		for _, b := range p.Calls {
			if b.Rejection != "" && p.faults[b] == nil {
				f := p.report(b.Closed, text("The server rejected the input of %s.", nameOf(b)), "It says "+phrase.Code(wtf8.Head(b.Rejection, 400)))
				f.of(b).Symptom, f.Fix = "", "Return the error to the model as the tool's result, so that it can try again."
			}
		}
	},
}

// Restart is a second generation spliced into the first.
var Restart = &Check{
	Code: "restart", Severity: Error,
	When:     "A new message starts before this one has ended. It becomes the next message.",
	Cause:    "A proxy or client that retries into the same response.",
	Symptoms: []string{`Unexpected event order, got message_start before receiving "message_stop"`, "Received message_start for message"},
	Fix:      "Never retry once the first byte has gone out. A client that meets this must drop the whole first attempt.",
	onMessage: func(p *pass) {
		if p.Restarted {
			f := p.report(p.last(), text("A new message starts%s before this one has ended.", onLine(p.RestartLine)),
				text("This attempt breaks off after %s.", phrase.Count(p.last(), "event")))
			f.Line = p.RestartLine
		}
	},
}

// Cancelled is an abort that the stream announces.
var Cancelled = &Check{
	Code: "cancelled", Severity: Gap,
	When:  "The stream says that it was cancelled.",
	Cause: "The user, or a time-out.",
	Fix:   "Drop the calls that were open: do not run them, and keep them out of the history.",
	onMessage: func(p *pass) {
		for _, b := range p.Calls {
			if b.Cancelled {
				p.report(b.Settled, text("%s was cancelled in event %d, after %s.", subject(b), b.Settled, characters(b)), "").of(b)
			}
		}
		if p.Cancel.Event > 0 && !p.found(p.check) {
			p.report(p.Cancel.Event, text("The stream was cancelled in event %d.", p.Cancel.Event), "No call was open.")
		}
	},
}

// Elided is data that a person or a printer left out.
var Elided = &Check{
	Code: "elided", Severity: Gap,
	When:  "Events or data were replaced with `...`, or with Node's `[Object]`.",
	Cause: "The person who pasted the capture, or a logger that shortens what it prints.",
	Fix:   "Paste every event. Errors that the gap could explain are not reported.",
	onMessage: func(p *pass) {
		for _, gap := range p.Gaps {
			outside := gap.After == 0 && !gap.Within && !p.StartMissing() && (p.Start.Event > 0 || p.Role.Event > 0) ||
				p.End.Event > 0 && gap.After >= p.End.Event
			switch {
			case gap.Kind == assembly.Shallow:
				p.reportGap(gap, text("Node printed `[Object]` or `[Array]` in place of the data%s.", onLine(gap.Line)), "").Fix =
					"Log each event whole, with `console.log(JSON.stringify(event))`, and capture again."
			case gap.Kind == assembly.Elided && !outside:
				p.reportGap(gap, text("Part of the stream was left out%s.", onLine(gap.Line)), "")
			}
		}
	},
}

func (p *pass) reportGap(gap assembly.Gap, headline, detail string) *Finding {
	f := p.report(min(gap.After+1, p.last()), headline, detail)
	f.Line = gap.Line
	return f
}

func (p *pass) eachGap(kind assembly.GapKind, report func(assembly.Gap)) {
	for _, gap := range p.Gaps {
		if gap.Kind == kind {
			report(gap)
		}
	}
}

// FrameUnreadable is a frame that no client can parse.
var FrameUnreadable = &Check{
	Code: "frame-unreadable", Severity: Error,
	When:     "A frame is not JSON and cannot be rejoined, or fails its checksum.",
	Cause:    "A relay that loses part of a network read.",
	Symptoms: []string{"Error reading response: malformed server-sent event JSON.", "Could not parse message into JSON"},
	Fix:      "Capture on both sides of the relay, and compare. If only your log shortened the line, log it whole.",
	onMessage: func(p *pass) {
		p.eachGap(assembly.Unreadable, func(gap assembly.Gap) {
			if frame := p.Store().Bytes(gap.Span); len(frame) > 0 {
				p.reportGap(gap, text("The frame%s is not JSON.", onLine(gap.Line)), text("It reads %s.", quote(frame)))
			} else {
				p.reportGap(gap, text("The binary frame after event %d is damaged.", gap.After), "Its checksum or its payload is wrong.")
			}
		})
	},
}

// SequenceGap is a jump in the stream's own numbering.
var SequenceGap = &Check{
	Code: "sequence-gap", Severity: Gap,
	When:  "Sequence numbers skip, or streamed arguments skip an array index.",
	Cause: "A relay that filters events, or an excerpt.",
	Fix:   "Capture upstream of the relay, and paste every event.",
	onMessage: func(p *pass) {
		p.eachGap(assembly.Skipped, func(gap assembly.Gap) {
			if gap.To == 0 {
				p.reportGap(gap, "The streamed arguments skip an array index.", "")
				return
			}
			p.reportGap(gap, text("`sequence_number` jumps from %d to %d.", gap.From, gap.To),
				text("The capture lacks %s before event %d.", phrase.Count(gap.To-gap.From-1, "event"), gap.After+1))
		})
	},
}
