package pane

import "github.com/toolreplay/toolreplay/replay/view"

// Exchanges is the visible rows of the list of messages and requests.
func Exchanges(list *view.Exchanges, current int) []node {
	if list.Total == 0 {
		return noRows("None is faulty.")
	}
	rows := make([]node, len(list.Rows))
	for i, row := range list.Rows {
		rows[i] = el("div.row", option("exchanges", i, list.Top, list.Total, row.View == current),
			does("open", row.View), attr("title", row.Text),
			el("span.number", row.Number),
			icon(string(row.Verdict)), el("span.unseen", " "+string(row.Verdict)+" "),
			el("span.what", row.Text),
		)
	}
	return rows
}
