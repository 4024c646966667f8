package check

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/conversation"
	"github.com/toolreplay/toolreplay/replay/internal/history"
)

// An agent's own record has no streams. It shows how a response ended by the stop
// reason that it kept, or by a notice in words.

// checkCut gives the last item of a response that was cut the same checks as that response.
func (p *requestPass) checkCut(entry int) {
	last := history.Place{Entry: entry, Part: len(p.Entries[entry].Parts) - 1}
	response, cut := *p.View, p.Entries[entry].Cut
	response.Stop, response.StopReason = cut.Stop, assembly.Signal{Event: p.EventOf(last), Word: cut.Word}
	rules := *response.Rules
	rules.Omission = "An agent leaves a call that breaks off out of its record."
	response.Rules, response.Calls = &rules, nil
	if n, isListed := slices.BinarySearchFunc(p.Listed, last, conversation.Call.Compare); isListed {
		response.Calls = p.View.Calls[n : n+1]
	}
	response.Blocks = response.Calls
	ending := &pass{Message: &response}
	ending.run([]*Check{Truncated, CallWithdrawn, OutputLimit})
	for _, f := range withoutSuperseded(ending.findings) {
		p.findings = append(p.findings, p.place(f, last))
	}
}

// reportNotice gives a notice its fault's code, unless the session ends with it.
func (p *requestPass) reportNotice(notice *history.Failure, event int) {
	fault, says := ByCode(notice.Wording.Suspects()[0]), "the agent says that"
	if !notice.Recovered {
		fault, says = StreamError, "the agent gave up, saying that"
	}
	f := newFinding(fault, sprintf("%s %s.", says, notice.Wording.Means), "It reads "+quoteError(notice.Text))
	f.Request, f.Line, f.Event, f.Turn = &p.number, notice.Line, event, event
	f.Cause, f.Symptom, f.Fix = "", "", notice.Wording.Next
	p.findings = append(p.findings, f)
}
