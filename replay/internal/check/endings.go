package check

import (
	"slices"
	"sort"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/conversation"
	"github.com/toolreplay/toolreplay/replay/internal/history"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/symptom"
)

// An agent's own record has no streams. It shows how a response ended by the stop
// reason that it kept, or by a notice in words.

// checkCut gives the last item of a response that was cut the same checks as that response.
func (p *requestPass) checkCut(entry int) {
	last := history.Place{Entry: entry, Part: len(p.Entries[entry].Parts) - 1}
	response, cut := *p.View, p.Entries[entry].Cut
	response.Stop, response.StopReason = cut.Stop, assembly.Signal{Event: p.EventOf(last), Word: cut.Word}
	response.Calls = nil
	if n, isListed := slices.BinarySearchFunc(p.Listed, last, conversation.Call.Compare); isListed {
		response.Calls = p.View.Calls[n : n+1]
	}
	ending := &pass{Message: &response}
	ending.run([]*Check{Truncated, OutputLimit})
	for _, f := range withoutSuperseded(ending.findings) {
		p.findings = append(p.findings, p.place(f, last))
		p.cuts = append(p.cuts, f)
	}
}

// accountForNotice reports a notice, unless it is of a response whose own fault was found.
func (p *requestPass) accountForNotice(i int) {
	notice := p.Failures[i]
	if cut := p.cutBefore(i); cut != nil && notice.Wording.CausedBy(cut.Code) {
		if cut.Cause == unknownCutCause {
			cut.explainBy(notice.Wording)
		}
		return
	}
	f := newFinding(ByCode(notice.Wording.Suspects()[0]), sprintf("the agent says that %s.", notice.Wording.Means),
		"It reads "+quoteError(notice.Text))
	f.Request, f.Line, f.Event, f.Turn = &p.number, notice.Line, p.EventOfFailure(i), p.EventOfFailure(i)
	f.Cause, f.Symptom, f.Fix = "", "", notice.Wording.Next
	p.findings = append(p.findings, f)
}

// cutBefore returns the latest finding of a cut that lies between failure i and the one before, or nil.
func (p *requestPass) cutBefore(i int) *Finding {
	earlier := sort.Search(len(p.cuts), func(n int) bool { return p.cuts[n].Line > p.Failures[i].Line })
	if earlier == 0 {
		return nil
	}
	cut := p.cuts[earlier-1]
	if p.Form == history.Session && i > 0 && cut.Line < p.Failures[i-1].Line { // an outline has its failures last
		return nil
	}
	return cut
}

// explainBy takes the cause and the advice from a known wording.
func (f *Finding) explainBy(wording *symptom.Wording) {
	f.Cause, f.Fix = phrase.Capitalise(wording.Means)+".", wording.Next
}
