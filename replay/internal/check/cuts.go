package check

import (
	"cmp"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jserror"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

var unfinishedSymptoms = []string{
	"Unexpected end of JSON input", "Unterminated string", "EOF while parsing", "unexpected end of input",
	"Expected ',' or '}' after property value", "Expecting ',' delimiter", "Expecting value",
}

// Truncated is a call that the provider cut.
var Truncated = &Check{
	Code: "truncated", Severity: Error,
	When:     "The provider says that it cut the output, by a limit, a filter or a refusal, and the call's input is unfinished.",
	Cause:    "The request's output limit.",
	Symptoms: append([]string{"Could not parse response content as the length limit was reached"}, unfinishedSymptoms...),
	Fix:      "Raise the limit, or ask for less in one call. Never run a repaired prefix.",
	prove: func(p *pass, in *input) bool {
		if in.State != assembly.Truncated {
			return false
		}
		headline := text("%s was cut by %s after %s.", subject(in.Block), p.cutter(), characters(in.Block))
		if len(in.Raw) == 0 {
			headline = text("%s was cut by %s before any of its input.", subject(in.Block), p.cutter())
		}
		detail := stopsAt(in)
		if p.StopReason.Detail != "" {
			detail += text(" The gateway reports %s, and gives the true reason only in `native_finish_reason`.", quote(p.StopReason.Word))
		}
		f := p.reportUnfinished(in, headline, detail)
		f.Event, f.Line = in.Settled, p.Line(in.Settled)
		f.Cause, f.Fix = p.cutAdvice()
		f.Fix += " Never run a repaired prefix."
		return true
	},
}

func (p *pass) cutter() string {
	if !p.Stop.Cuts() {
		return "the provider, which marks it incomplete,"
	}
	kind := map[event.Stop]string{event.Limit: "a limit", event.Filter: "a filter", event.Refusal: "a refusal", event.Paused: "a pause"}[p.Stop]
	return kind + " (" + quote(cmp.Or(p.StopReason.Detail, p.StopReason.Word)) + ")"
}

func (p *pass) cutAdvice() (cause, fix string) {
	switch word := p.StopReason.Word; {
	case p.Stop == event.Filter:
		return "The provider's content filter.", "Change the request, or the filter's settings; a higher limit will not help."
	case p.Stop == event.Refusal:
		return "The provider's safety classifier.", "Change the request; a higher limit will not help."
	case p.Stop == event.Paused:
		return "The provider, which paused the turn.", "Send the response back, so that the turn goes on."
	case !p.Stop.Cuts():
		return "A fallback to another model, or a response to be resumed.", "Drop this call, and use the one that follows."
	case word == "model_context_window_exceeded" || word == "model_length":
		return "The model's context window, which is full.", "Shorten the conversation; a higher output limit will not help."
	case word == "server_timeout" || word == "TIMEOUT" || word == "reasoning_deadline_exceeded" || word == "insufficient_system_resource":
		return "The provider's own time or capacity limit.", "Retry or resume the response, or ask for less in one call."
	}
	return "The request's output limit.", text("Raise %s, or ask for less in one call.", p.Rules.LimitSetting)
}

// stopsAt says where an unfinished input stops.
func stopsAt(in *input) string {
	if in.Parse != jsonscan.Prefix {
		return ""
	}
	return text("It ends with %s, %s.", phrase.Code(wtf8.Tail(in.Raw, 32)), in.Scanner.Where(in.Raw))
}

func (p *pass) reportUnfinished(in *input, headline, detail string) *Finding {
	f := p.reportAt(in.Block, len(in.Raw), headline, detail)
	f.Symptom = jserror.After(&in.Scanner, in.Raw)
	return f
}

func (in *input) unfinished() bool { return in.Parse == jsonscan.Prefix || in.Parse == jsonscan.Empty }

// InputCutOff is a capture that ends in mid-input.
var InputCutOff = &Check{
	Code: "input-cut-off", Severity: Gap,
	When:     "The capture ends in mid-input, with no stop.",
	Cause:    "A dropped connection, an idle time-out, or an excerpt. Nothing in the stream points to an output limit.",
	Symptoms: unfinishedSymptoms,
	Fix:      "If this is the whole stream, retry, and check each hop's time-out. Otherwise paste the rest.",
	prove: func(p *pass, in *input) bool {
		switch {
		case !in.unfinished():
			return false
		case !in.Final && p.Interrupted(), in.Final && p.Failure.Event > 0, len(in.Raw) == 0 && in.Final:
			return true // explained elsewhere
		case in.Final || p.StopReason.Event > 0 || p.End.Event > 0 && p.Rules.StopReason == "" && !p.Rules.Bare:
			return false
		}
		f := p.reportUnfinished(in, text("The input of %s breaks off after %s, with no stop.", nameOf(in.Block), characters(in.Block)), stopsAt(in))
		if p.Rules.Bare {
			f.Cause, f.Fix = "An output limit, a dropped connection or a lost fragment; the text alone cannot tell which.", "Capture the stream itself: its stop reason tells the causes apart."
		}
		return true
	},
}

// InputUnfinished is a prefix under a normal stop.
var InputUnfinished = &Check{
	Code: "input-unfinished", Severity: Error,
	When:     "The input is an unfinished prefix, though the stream says that it ended normally.",
	Cause:    "A server's tool parser that loses the tail, or a server that relabels a cut as a normal finish.",
	Symptoms: unfinishedSymptoms,
	Fix:      "Compare the output tokens with the request's limit. If they are below it, upgrade the server, or try without streaming.",
	prove: func(p *pass, in *input) bool {
		if in.Parse != jsonscan.Prefix || p.startLost(in.Block) && !in.startsWithBrace() || !in.startsWithBrace() && isTail(in.Raw) {
			return false
		}
		detail := stopsAt(in)
		although := "the stream says that it ended normally"
		if p.StopReason.Event > 0 {
			detail += text(" The stop reason is %s.", quote(p.StopReason.Word))
		} else if p.End.Event == 0 {
			although, detail = "it was marked final", detail+" No stop reason follows, so a gateway may have closed a call that was cut."
		}
		if p.OutputTokens > 0 {
			detail += text(" The stream counts %s.", phrase.Count(p.OutputTokens, "output token"))
		}
		p.reportUnfinished(in, text("The input of %s is unfinished, though %s.", nameOf(in.Block), although), detail)
		return true
	},
}

// InputMismatch is fragments that contradict the stream's own snapshot.
var InputMismatch = &Check{
	Code: "input-mismatch", Severity: Error,
	When:  "The fragments differ from the stream's own final snapshot, and no other cause is proved.",
	Cause: "A parser that keeps text back, or a relay that drops a delta. The preview and the call then disagree.",
	Fix:   "Trust the snapshot. The server should flush its last fragment before it.",
	prove: func(p *pass, in *input) bool {
		if in.Mismatch == nil || p.startLost(in.Block) || in.Rejection != "" && !in.IsObject() {
			return in.Mismatch != nil && in.Rejection == ""
		}
		snapshot, at := in.Mismatch.Text, 0
		for at < min(len(in.Raw), len(snapshot)) && in.Raw[at] == snapshot[at] {
			at++
		}
		at = wtf8.Floor(snapshot, wtf8.Floor(in.Raw, at))
		p.reportAt(in.Block, at, text("The fragments of %s differ from its final snapshot in event %d.", nameOf(in.Block), in.Mismatch.Event),
			text("The fragments give %s; the snapshot has %s.", around(in.Raw, at), around(snapshot, at)))
		return true
	},
}

func (in *input) startsWithBrace() bool {
	first := jsonscan.SkipSpace(in.Raw, 0)
	return first < len(in.Raw) && in.Raw[first] == '{'
}

func isObject(json []byte) bool {
	var scanner jsonscan.Scanner
	return scanner.Feed(json) == jsonscan.Complete && json[jsonscan.SkipSpace(json, 0)] == '{'
}
