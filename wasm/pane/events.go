package pane

import (
	"fmt"

	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/tree"
)

// RowID is the id of the event list's row at an index, for aria-activedescendant.
func RowID(index int) string { return fmt.Sprint("row-", index) }

// Events is the visible rows of the event list.
func Events(list view.List, current int) []node {
	if list.Total == 0 {
		return []node{
			el("div.row.empty", attr("role", "option"), attr("aria-disabled", "true"), attr("aria-selected", "false"),
				"No event matches."),
		}
	}
	rows := make([]node, len(list.Rows))
	for i, row := range list.Rows {
		rows[i] = el("div.row", attr("id", RowID(i)), attr("role", "option"),
			attr("aria-selected", row.Event == current),
			attr("aria-setsize", list.Total), attr("aria-posinset", list.Top+i+1),
			tree.Flag("data-ahead", row.Event > current), does("go", row.Event),
			el("span.number", view.Number(row.Event)),
			el("span.kind", row.Kind),
			el("span.what", el("span.owner", row.Block), row.Text),
			when(row.Severity != "", el("span", icon(string(row.Severity)), el("span.unseen", string(row.Severity)))),
		)
	}
	return rows
}

// Source is the current event's text, and the lines around it.
func Source(source view.Source) []node {
	return []node{
		el("h3", source.Heading),
		block(".payload", "The event's text", source.Payload),
		el("div.lines", tree.Map(source.Lines, func(line view.Line) node {
			return el("button.line", attr("type", "button"), does("line", line.Number),
				attr("aria-current", line.Current),
				el("span.number", el("span.unseen", "Line "), view.Number(line.Number)),
				el("span.what", attr("aria-hidden", "true"), line.Text))
		})),
	}
}
