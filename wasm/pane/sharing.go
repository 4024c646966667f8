package pane

import "github.com/toolreplay/toolreplay/replay/view"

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
