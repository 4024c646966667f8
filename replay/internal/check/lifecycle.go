package check

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
)

// StartMissing is a capture that begins too late.
var StartMissing = &Check{
	Code: "start-missing", Severity: Gap,
	When:     "There is no opening event, in a dialect that has one, or the capture starts in mid-call.",
	Cause:    "An excerpt, or a proxy that drops the first event.",
	Symptoms: []string{"Unexpected event order", "request ended without sending any chunks"},
	Fix:      "Capture from the first byte.",
	onMessage: func(p *pass) {
		if p.MidCall {
			p.report(1, "The capture starts in the middle of a call.", "Its first event has no role, id or name.")
		} else if p.StartMissing() {
			p.report(1, text("The capture has no `%s`.", p.Rules.Start), "It begins after the message did.")
		}
	},
}

// BlockStopMissing is a block left open.
var BlockStopMissing = &Check{
	Code: "block-stop-missing", Severity: Gap,
	When:  "A block of any type has no stop, even if its input parses.",
	Cause: "A translator that forgets it, or a cut. A call left open never runs, and there is no error.",
	Fix:   "Close every block. Do not run a call until its stop has come.",
	onMessage: func(p *pass) {
		if p.Interrupted() || p.Rules.BlockStop == "" {
			return
		}
		for _, b := range p.Blocks {
			if b.Closed > 0 || b.Implicit || b.Cancelled {
				continue
			}
			detail := ""
			if b.Kind.IsCall() && b.IsObject() {
				detail = "Its input parses, but nothing says that it is final."
			}
			p.report(max(b.Opened, int(b.Before(len(b.Pieces)).Event)), text("%s is never stopped: there is no %s.", subject(b), p.blockStopWord(b)), detail).of(b)
		}
	},
}

func (p *pass) blockStopWord(b *assembly.Block) string {
	if b.Kind.IsCall() || p.Rules.TextStop == "" {
		return "`" + p.Rules.BlockStop + "`"
	}
	return "`" + p.Rules.TextStop + "`"
}

// StopReasonMissing is a message that never says why it ended.
var StopReasonMissing = &Check{
	Code: "stop-reason-missing", Severity: Gap,
	When:     "There is no stop or finish reason.",
	Cause:    "A gateway or compatible server that leaves out the final chunk, a dropped connection, or an excerpt.",
	Symptoms: []string{"missing finish_reason for choice 0", "Stream ended without finish_reason"},
	Fix:      "Send the final chunk with its reason. Without it, a client cannot tell a whole call from a cut one.",
	onMessage: func(p *pass) {
		if p.Rules.StopReason == "" || p.StopReason.Event > 0 || p.Interrupted() {
			return
		}
		f := p.report(p.last(), text("The stream never says why it stopped: there is no closing `%s`.", p.Rules.StopReason), "")
		p.adviseExcerpt(f)
		if !p.Rules.OpensWithRole {
			f.Symptom = ""
		}
	},
}

func (p *pass) adviseExcerpt(f *Finding) {
	if p.Excerpt {
		f.Cause, f.Symptom, f.Fix = "The capture holds only the inner part of each event, which cannot show it.", "", "Log whole events."
	}
}

// EndMissing is a message with no closing event.
var EndMissing = &Check{
	Code: "end-missing", Severity: Gap,
	When:     "There is no closing event. Chat's `[DONE]` is not required after a finish reason.",
	Cause:    "A dropped connection, a translator that forgets it, or an excerpt.",
	Symptoms: []string{"stream ended without producing a Message with role=assistant", "stream disconnected before completion", "Did not receive done or success response in stream."},
	Fix:      "Always send the closing event. If the connection dropped, retry, and check each hop's time-out.",
	onMessage: func(p *pass) {
		if p.Rules.End == "" || p.End.Event > 0 || p.Interrupted() || p.Rules.EndOptional && p.StopReason.Event > 0 {
			return
		}
		detail := ""
		if p.Exchange != nil && p.Exchange.Failure != "" {
			detail = text("The browser recorded %s.", quote(p.Exchange.Failure))
		}
		f := p.report(p.last(), text("The capture ends without `%s`.", p.Rules.End), detail)
		if !p.Rules.NeedsNames {
			f.Symptom = p.check.Symptoms[1]
		}
		p.adviseExcerpt(f)
	},
}

// CallsMissing is a tool stop reason with nothing to run.
var CallsMissing = &Check{
	Code: "calls-missing", Severity: Error,
	When:  "The stop reason announces tool calls, but there is none.",
	Cause: "A translator or server that drops the call. The agent then hangs or loops.",
	Fix:   "Treat the response as failed, and capture upstream to see where the call is lost.",
	onMessage: func(p *pass) {
		if p.Stop == event.ToolUse && len(p.Calls) == 0 && !p.lostBefore(p.last()) && !p.found(CallInText) && !p.found(DeltaTypeMismatch) &&
			(!p.Rules.OpensWithRole || p.Role.Event > 0 || len(p.Blocks) > 0) {
			p.report(p.StopReason.Event, text("The stop reason is %s, but the message holds no call.", quote(p.StopReason.Word)), "")
		}
	},
}

// CallWithdrawn is a whole input that the provider took back.
var CallWithdrawn = &Check{
	Code: "call-withdrawn", Severity: Gap,
	When:  "The provider marks a call as incomplete, although its text parses.",
	Cause: "A fallback to another model, or a limit reached just as the call ended.",
	Fix:   "Do not run the call. Use the one that follows, or resume the response.",
	onMessage: func(p *pass) {
		for _, b := range p.Calls {
			if b.Withdrawn && b.State == assembly.Unconfirmed {
				p.report(b.Closed, text("%s is marked incomplete in event %d, although its input parses.", subject(b), b.Closed), "").of(b)
			}
		}
	},
}

// OutputLimit is a cut that spared the calls.
var OutputLimit = &Check{
	Code: "output-limit", Severity: Warning,
	When:     "The provider cut the output, by a limit, a filter or a refusal, but no call is cut.",
	Cause:    "The request's output limit.",
	Symptoms: []string{"LengthFinishReasonError"},
	Fix:      "Raise the limit, or ask for less. After a filter or a refusal, change the request.",
	onMessage: func(p *pass) {
		if p.Stop < event.Limit || p.found(Truncated) {
			return
		}
		f := p.report(p.StopReason.Event, text("The output was cut by %s.", p.cutter()), "No call is cut, but text or calls that would have followed are absent.")
		f.Cause, f.Fix = p.cutAdvice()
		f.Symptom = ""
	},
}

// StopReasonMismatch is calls under a plain stop.
var StopReasonMismatch = &Check{
	Code: "stop-reason-mismatch", Severity: Warning,
	When:  "There are calls for the client to run, but the stop reason is a plain one.",
	Cause: "A local server or a bridge from Gemini or Ollama; OpenAI does it too when `tool_choice` forces a tool. The agent announces work, then ends its turn.",
	Fix:   "Run tools whenever calls are present, whatever the stop reason.",
	onMessage: func(p *pass) {
		if p.Rules.ToolStop == "" || p.StopReason.Event == 0 || p.Stop != event.Plain {
			return
		}
		if i := slices.IndexFunc(p.Calls, func(b *assembly.Block) bool {
			return b.Kind != event.ServerCall && !b.Withdrawn && !(b.Orphan && p.startLost(b))
		}); i >= 0 {
			p.report(p.StopReason.Event, text("The stop reason is %s, not `%s`, although %s waits to be run.", quote(p.StopReason.Word), p.Rules.ToolStop, nameOf(p.Calls[i])), "")
		}
	},
}

// stallTime is the silence, in milliseconds, that trips common idle time-outs.
const stallTime = 30_000

// Stall is a long silence.
var Stall = &Check{
	Code: "stall", Severity: Warning,
	When:     "Timestamps show 30 s or more between two events.",
	Cause:    "A provider or gateway that buffers a large input.",
	Symptoms: []string{"Stream idle timeout", "Response stalled mid-stream"},
	Fix:      "Stream tool input eagerly, send pings, or raise the idle time-out on each hop.",
	onMessage: func(p *pass) {
		previous := 0.0
		for i, time := range p.Times {
			// An agent's stream is rightly silent while a tool runs.
			waiting := !p.Rules.RunsTools || p.Records[i].Kind >= event.Text && p.Records[i].Kind <= event.Entry
			if previous != 0 && time-previous >= stallTime && waiting && (p.End.Event == 0 || i < p.End.Event) {
				p.report(i+1, text("The stream is silent for %s before event %d.", phrase.Duration(time-previous), i+1), "")
			}
			if time != 0 {
				previous = time
			}
		}
	},
}
