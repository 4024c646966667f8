package pane

import (
	"github.com/toolreplay/toolreplay/replay/view"
)

// SchemaUse is what became of the user's schemas, or "" if there are none.
type SchemaUse string

// The uses.
const (
	SchemaApplied    SchemaUse = "checked against the schemas that you gave"
	SchemaIdle       SchemaUse = "no response has a call to check against your schemas"
	SchemaUnreadable SchemaUse = "not checked against your schemas, which cannot be read"
)

// Verdict is the answer, and what was recognised.
func Verdict(o *view.Overview, schema SchemaUse) []node {
	return []node{el("div.answer", attr("data-tone", string(o.Verdict)),
		icon(string(o.Verdict)),
		el("div", el("p.sentence", el("strong", o.Title+":"), rich(" "+o.Sentence)),
			el("p.recognised", "Read as ", o.Recognised,
				when(schema != "", el("span", " · "+string(schema)+". ",
					button(".link", "Remove them", "clear-schema"))))),
	)}
}

// Heading says which of several messages the replay shows.
func Heading(o *view.Overview) []node {
	return []node{when(o.Heading != "", el("p.heading", el("strong", o.Heading), el("span.quiet", " · "+o.Label)))}
}

// Problem says why there is no report.
func Problem(text string, withSchema bool) []node {
	return []node{el("div.answer", attr("data-tone", "problem"),
		icon("problem"),
		el("div",
			el("p.sentence", rich(Sentence(text))),
			el("p.recognised", el("a", attr("href", "docs/capturing.html"), attr("target", "_blank"),
				"How to save a stream from your SDK, curl or the browser"),
				when(withSchema, el("span", " · ", button(".link", "Try without your schemas", "clear-schema")))),
		),
	)}
}

// Stopped offers to go on after the user, a crash or a time-out has stopped the engine.
func Stopped(why string) []node {
	return offer(Sentence(why), "Read again", "read-again")
}

// FileChanged is for a file that has grown or moved. A browser reads a file only as it was when it was chosen.
func FileChanged() []node {
	return offer("The file has changed or moved since you chose it.", "Choose it again", "pick-capture")
}

func offer(why, label, action string) []node {
	return []node{el("div.answer", attr("data-tone", "none"), icon("cancelled"),
		el("div", el("p.sentence", why+" ", button(".link", label, action))))}
}
