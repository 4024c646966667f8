package check

import (
	"github.com/toolreplay/toolreplay/replay/internal/conversation"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/scan"
	"github.com/toolreplay/toolreplay/replay/internal/symptom"
)

// InputRefused is a call whose result says that its input was not valid.
var InputRefused = &Check{
	Code: "input-refused", Severity: Note, Telling: true,
	When: "A call's input parses, but its result is an error in the known words of a client's validation. " +
		"It is a note, since the model was told, and may have tried again.",
	Cause:  "The model left out or mistyped an argument, or the input was cut and then repaired.",
	Fix:    "If it recurs, capture that response: its stream shows which.",
	listed: maxListed,
	onRequest: func(p *requestPass) {
		for i, call := range p.Listed {
			if p.View.Calls[i].IsObject() {
				p.reportIfRefused(call)
			}
		}
	},
}

func (p *requestPass) reportIfRefused(call conversation.Call) {
	const searched, shown = 400, 200
	if !call.Failed {
		return
	}
	output := scan.Head(p.OutputOf(call.Result), searched)
	if wording := symptom.Find(string(output)); wording != nil && wording.CausedBy(SchemaViolation.Code) {
		p.report(call.Place, sprintf("the client refused the input of %s.", quote(p.At(call.Place).Name)),
			sprintf("Its result says %s.", phrase.Quote(output, shown)))
	}
}
