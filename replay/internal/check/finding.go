package check

import (
	"slices"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
)

// Finding is one fault. Its texts are safe to print: capture text in them is
// bounded, has no invisible characters, and stands in backticks.
type Finding struct {
	Code     string    `json:"code"`
	Severity Severity  `json:"severity"`
	Message  *int      `json:"message,omitempty"`
	Call     *int      `json:"call,omitempty"`
	Event    int       `json:"event,omitempty"`
	Line     int       `json:"line,omitempty"`
	Count    int       `json:"count,omitempty"`
	Position *Position `json:"position,omitempty"`
	Text     string    `json:"text"`
	Cause    string    `json:"cause,omitempty"`
	Symptom  string    `json:"symptom,omitempty"`
	Fix      string    `json:"fix"`

	Headline string `json:"-"` // the first sentence of Text
	check    *Check
}

// Position is a character of a call's input. Characters are UTF-16 code
// units; all three numbers count from 1.
type Position struct {
	Character         int `json:"character"`
	Fragment          int `json:"fragment"`
	FragmentCharacter int `json:"fragmentCharacter"`
	Offset            int `json:"-"` // in bytes, from 0
}

func newFinding(c *Check, headline, detail string) *Finding {
	f := &Finding{Code: c.Code, Severity: c.Severity, Text: headline, Headline: headline, Cause: c.Cause, Fix: c.Fix, check: c}
	if detail != "" {
		f.Text += " " + detail
	}
	if len(c.Symptoms) > 0 {
		f.Symptom = c.Symptoms[0]
	}
	return f
}

func (f *Finding) of(b *assembly.Block) *Finding {
	if b != nil && b.Kind.IsCall() {
		f.Call = &b.Call
	}
	return f
}

func (f *Finding) times(count int) *Finding {
	if count > 1 {
		f.Count = count
	}
	return f
}

// Sort puts the finding that matters most first.
func Sort(findings []*Finding) {
	slices.SortStableFunc(findings, func(a, b *Finding) int {
		if a.Severity != b.Severity {
			return a.Severity.Rank() - b.Severity.Rank()
		}
		return a.check.rank - b.check.rank
	})
}

// Verdict is the judgement on a message or a capture.
type Verdict string

// The verdicts.
const (
	OK         Verdict = "ok"
	Review     Verdict = "review"
	Incomplete Verdict = "incomplete"
	Broken     Verdict = "broken"
)

// VerdictOf gives the verdict for findings that are in Sort's order.
func VerdictOf(findings []*Finding) Verdict {
	if len(findings) == 0 {
		return OK
	}
	return [...]Verdict{Broken, Incomplete, Review, OK}[findings[0].Severity.Rank()]
}

// Place says where the finding is, and how often.
func (f *Finding) Place() string {
	var parts []string
	if f.Event > 0 {
		parts = append(parts, "event "+phrase.Number(f.Event))
	}
	if f.Line > 0 {
		parts = append(parts, "line "+phrase.Number(f.Line))
	}
	if p := f.Position; p != nil {
		parts = append(parts, text("character %s; fragment %s, at its character %s", phrase.Number(p.Character), phrase.Number(p.Fragment), phrase.Number(p.FragmentCharacter)))
	}
	if f.Count > 1 {
		parts = append(parts, phrase.Count(f.Count, "time"))
	}
	return strings.Join(parts, "; ")
}

// Tells reports a finding that may be the fault that the user is after.
func (f *Finding) Tells() bool { return f.Severity != Note || ByCode(f.Code).Telling }

// Advice is what follows the finding's text.
func (f *Finding) Advice() []Fact {
	symptom := ""
	if f.Symptom != "" {
		symptom = phrase.Code(f.Symptom)
	}
	return present([]Fact{{"Usual cause", f.Cause}, {"You may have seen", symptom}, {"Fix", f.Fix}})
}
