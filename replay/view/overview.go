package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/client"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// Overview is what does not change from step to step.
type Overview struct {
	Verdict    check.Verdict
	Title      string // the verdict's word, with the message that it is about
	Sentence   string // what follows it
	Recognised string
	Messages   int
	Choices    []Choice
	Findings   []Finding
	Unlisted   int // findings beyond those listed
	Passed     []string
	Healthy    bool
	Cleared    string // set where not even a note could be the fault
	Checked    []Checked
	Timing     []Timing
	Skipped    []Line
	MoreSkips  int

	HasClients    bool // the dialect has a client model
	Clients       []Client
	ClientsAssume string
	ClientsDue    bool // a long message: they are worked out when asked for
}

// Choice is a message in the menu.
type Choice struct {
	Index int
	Label string
}

// Finding is a finding with its links.
type Finding struct {
	Code, Text, Place string
	Severity          check.Severity
	Tells             bool
	ListsSkips        bool // the lines passed over belong under it
	Advice            []check.Fact
	Suspects          []string
	AlsoCodes         []string // of other findings that this one speaks for
	Event             int
	Focus             Focus
}

// Checked is how a call stands against its schema at the end of the stream.
type Checked struct {
	Title, Text          string
	Tested, Holds, Fails bool
	Event                int
}

// Client is one client's outcome.
type Client struct {
	Name, Summary          string
	IsSDK                  bool
	Throws, Silent, Unsure bool // with none, it gets the calls as they were sent
}

// The keys of disclosures whose content is worked out on demand.
const (
	ClientsKey = "clients"
	SkippedKey = "skipped"
)

const (
	maxFindings    = 60
	maxChoices     = 200
	shownSkip      = 200
	maxSkips       = 300
	maxEagerEvents = 5000
)

func (s *Session) overview(q Query) *Overview {
	c := s.capture
	o := &Overview{
		Verdict: c.Verdict(), Messages: len(c.Telling()), Choices: s.choices(),
		Recognised: strings.Join(append(slices.Clone(c.Store.Forms), c.Label(s.index)), " · "),
		Passed:     check.Passed(s.Message.Message, s.Diagnosis), Healthy: s.Verdict() == check.OK, Timing: s.timing(),
	}
	o.Title, o.Sentence = c.SummaryParts()
	if !slices.ContainsFunc(s.Findings, (*check.Finding).Tells) {
		o.Cleared = s.clearance()
	}
	o.Checked = s.checked()
	if n := len(c.Unread); n > 0 {
		o.Recognised += " · " + phrase.Count(n, "other exchange") + " passed over"
	}
	findings := slices.Concat(check.AsTold(s.Findings), c.OfReading)
	o.Unlisted = max(0, len(findings)-maxFindings)
	for _, f := range findings[:len(findings)-o.Unlisted] {
		o.Findings = append(o.Findings, s.finding(f))
	}
	if slices.Contains(q.Open, SkippedKey) {
		for _, skip := range c.Store.Skipped[:min(len(c.Store.Skipped), maxSkips)] {
			o.Skipped = append(o.Skipped, Line{Number: int(skip.Line),
				Text: wtf8.Head(c.Store.Bytes(skip.Span), shownSkip)})
		}
		o.MoreSkips = c.Store.SkippedLines - len(o.Skipped)
	}
	o.HasClients = client.IsModelled(s.Message.Message)
	o.ClientsDue = len(s.Records) > maxEagerEvents && !slices.Contains(q.Open, ClientsKey)
	if !o.ClientsDue {
		for _, outcome := range client.Outcomes(s.Message.Message) {
			o.ClientsAssume = cmp.Or(o.ClientsAssume, outcome.Assumes)
			o.Clients = append(o.Clients, Client{
				Name:    outcome.Client,
				Summary: outcome.Summary,
				IsSDK:   outcome.IsSDK,
				Unsure:  outcome.Result == client.Unsure,
				Throws:  outcome.Result == client.Throws,
				Silent:  outcome.Result == client.Silent,
			})
		}
	}
	return o
}

func (s *Session) clearance() string {
	switch {
	case s.IsHistory:
		return "No fault in this history."
	case s.capture.IsCleared():
		return "No fault in this message. " + capture.AfterCapture
	}
	return "No fault in this message."
}

func (s *Session) finding(f *check.Finding) Finding {
	shown := Finding{
		Code: f.Code, Severity: f.Severity, Text: f.Text, Advice: f.Advice(), Suspects: f.Suspects,
		AlsoCodes: f.AlsoCodes, Tells: f.Tells(),
		Place: f.Place(), Event: f.Event, ListsSkips: f.Code == check.SkippedText.Code,
	}
	if f.Position != nil {
		shown.Focus = focusOn(s.Calls[*f.Call], f.Position.Offset)
	}
	return shown
}

func (s *Session) checked() (list []Checked) {
	for _, b := range s.Calls[:min(len(s.Calls), maxFindings)] {
		standing := s.Standing(b, len(s.Records))
		entry := Checked{
			Title:  capture.Title(b),
			Text:   strings.Join(standing.Words(), ", "),
			Tested: standing.Schema != "",
			Holds:  standing.Valid(),
			Fails:  standing.Invalid(),
			Event:  min(b.Settled, len(s.Records)),
		}
		isViolation := func(f *check.Finding) bool { return f.Code == check.SchemaViolation.Code && *f.Call == b.Call }
		if i := slices.IndexFunc(s.Findings, isViolation); i >= 0 {
			entry.Text = phrase.Capitalise(s.Findings[i].Clause)
		}
		list = append(list, entry)
	}
	return list
}

// choices lists the views around the current one, and the first faulty ones beyond.
func (s *Session) choices() (choices []Choice) {
	views, faulty := s.capture.Telling(), 0
	current := slices.Index(views, s.index)
	for i, index := range views {
		m := s.capture.View(index)
		near := i == 0 || i == len(views)-1 || i > current-maxChoices/2 && i < current+maxChoices/2
		if !near && m.Verdict() != check.OK {
			faulty++
			near = faulty <= maxChoices/2
		}
		if near {
			heading := strings.TrimPrefix(s.capture.Heading(index), "Message ")
			label := fmt.Sprintf("%s · %s · %s%s", heading, m.Verdict(), callNames(m), s.capture.Label(index))
			choices = append(choices, Choice{index, label})
		}
	}
	return choices
}

func callNames(m capture.Message) string {
	switch len(m.Calls) {
	case 0:
		return ""
	case 1:
		return capture.Title(m.Calls[0]) + " · "
	}
	return phrase.Count(len(m.Calls), "call") + " · "
}
