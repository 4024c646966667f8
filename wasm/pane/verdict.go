package pane

import (
	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/tree"
)

// Verdict is the answer, and what was recognised.
func Verdict(o *view.Overview, withSchema bool) []node {
	return []node{el("div.answer", attr("data-tone", string(o.Verdict)),
		icon(string(o.Verdict)),
		el("div", el("p.sentence", el("strong", o.Title+":"), rich(" "+o.Sentence)),
			el("p.recognised", "Read as ", o.Recognised,
				when(withSchema, el("span", " · checked against the schemas that you gave. ",
					button(".link", "Remove them", "clear-schema"))))),
	)}
}

// Messages is the options of the message menu.
func Messages(o *view.Overview) []node {
	return tree.Map(o.Choices, func(c view.Choice) node { return el("option", attr("value", c.Index), c.Label) })
}

// Problem says why there is no report.
func Problem(text string) []node {
	return []node{el("div.answer", attr("data-tone", "problem"),
		icon("problem"),
		el("div",
			el("p.sentence", rich(Sentence(text))),
			el("p.recognised", el("a", attr("href", "docs/capturing.html"), attr("target", "_blank"),
				"How to save a stream from your SDK, curl or the browser")),
		),
	)}
}

// Stopped offers to go on after the user has stopped a long read.
func Stopped() []node {
	return []node{el("div.answer", attr("data-tone", "none"), icon("cancelled"),
		el("div", el("p.sentence", "Reading was stopped; your capture is untouched. ",
			button(".link", "Read again", "read-again"))))}
}

// Note is a calm line in the verdict's place.
func Note(text string) []node {
	return []node{el("div.answer", attr("data-tone", "none"), icon("waiting"), el("div", el("p.sentence", text)))}
}
