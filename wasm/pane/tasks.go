package pane

import (
	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/tree"
)

// Comparison sets the two captures side by side. One of them is loaded, and the other is in the panel's box.
func Comparison(c view.Comparison, otherIsA bool) []node {
	type side struct{ where, action string }
	a, b := side{"the capture above", "visit"}, side{"the one in this panel", "visit-other"}
	if otherIsA {
		a, b = b, a
	}
	tone := map[bool]string{true: "ok", false: "error"}
	if !c.Equal {
		c.Summary = "Different:" // the items say how
	}
	return []node{
		el("div.versions.sides",
			el("div", el("h3", "A, before: "+a.where), el("p", rich(c.A))),
			el("div", el("h3", "B, after: "+b.where), el("p", rich(c.B)))),
		el("p.outcome", icon(tone[c.Equal]), el("strong", rich(c.Summary))),
		el("div", tree.Map(c.Items, func(item view.Difference) node {
			return el("article.trip",
				el("p.remark", icon(tone[item.Equal]), el("span", rich(item.Text))),
				el("div.versions", version("A", item.A, a.action), version("B", item.B, b.action)))
		})),
		when(c.Unlisted > 0, el("p.quiet", "And "+view.Count(c.Unlisted, "more item")+"; the command lists them all.")),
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

// Checked lists every violation, and then the other calls.
func Checked(c *view.Checked) []node {
	return []node{
		el("p.outcome", el("strong", c.Summary)),
		pager(c.Paging),
		el("ul.clients", tree.Map(c.Rows, func(row view.CheckedRow) node {
			return el("li", icon(row.Tone), el("p", rich(row.Text), " ", farLink(row.Source, "visit")))
		})),
	}
}
