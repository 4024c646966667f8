package pane

import (
	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/tree"
)

// Comparison is how a second capture differs from the loaded one.
func Comparison(c view.Comparison) []node {
	tone := map[bool]string{true: "ok", false: "error"}
	if !c.Equal {
		c.Summary = "Different:" // the items say how
	}
	return []node{
		el("p.outcome", icon(tone[c.Equal]), el("strong", rich(c.Summary))),
		el("p", "A, the loaded capture. ", rich(c.A.Summary)),
		el("p", "B, this one. ", rich(c.B.Summary)),
		el("ul.clients", tree.Map(c.Items, func(item view.Difference) node {
			var places []node
			if item.A != nil {
				places = append(places, button(".link", "A: "+item.A.String(), "visit", item.A.Message, item.A.Event),
					node{Text: " "})
			}
			if item.B != nil {
				places = append(places, el("span.quiet", "B: "+item.B.String()))
			}
			return el("li", icon(tone[item.IsEqual()]), el("div", el("p", rich(item.Text)), el("p.place", places)))
		})),
	}
}

// Sharing shows exactly what will be shared.
func Sharing(s view.Sharing) []node {
	return []node{
		when(s.Warning != "", Trouble(s.Warning)[0]),
		el("div.pair",
			el("div", el("h3", "What a link or file holds"), block(".shared", "What a link or file holds", s.Capture),
				when(s.Hidden > 0, el("p.quiet",
					"And "+view.Count(s.Hidden, "more byte")+" like these. Download the file to read them all."))),
			el("div", el("h3", "The bug report"), block(".shared", "The bug report", s.Markdown)),
		),
	}
}

// Trouble says why a task has no result.
func Trouble(text string) []node {
	return []node{el("p.outcome", icon("warning"), el("span", rich(Sentence(text))))}
}

// Remark is a line that is neither good nor bad news.
func Remark(text string) []node { return []node{el("p.outcome.quiet", text)} }

// Checked says of each call whether it is valid.
func Checked(calls []view.Checked) []node {
	return []node{el("ul.clients", tree.Map(calls, func(c view.Checked) node {
		kind := "note"
		switch {
		case c.Holds:
			kind = "ok"
		case c.Fails:
			kind = "error"
		}
		return el("li", icon(kind), el("div", el("strong", c.Title), el("p", rich(c.Text), " ", eventLink(c.Event))))
	}))}
}
