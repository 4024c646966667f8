// Package pane draws view data as trees of elements, one file per pane. A
// control says what it does in data-do and data-with; the page listens for both.
package pane

import (
	"fmt"
	"strings"

	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/tree"
)

type node = tree.Node

var (
	el   = tree.El
	attr = tree.A
	when = tree.If
)

// does makes an element trigger an action, with whole numbers as its arguments.
func does(action string, with ...int) []tree.Attr {
	return []tree.Attr{attr("data-do", action), attr("data-with", strings.Trim(fmt.Sprint(with), "[]"))}
}

func button(class, label, action string, with ...int) node {
	return el("button"+class, attr("type", "button"), does(action, with...), label)
}

func link(to view.Link) node {
	if to.Focus.Set {
		return button(".link", to.Text, "show", spot(to)...)
	}
	return when(to.Text != "", button(".link", to.Text, "go", to.Event))
}

// spot is a link's event and, if it has a focus, its block and offset.
func spot(to view.Link) []int {
	if to.Focus.Set {
		return []int{to.Event, to.Focus.Block, to.Focus.Offset}
	}
	return []int{to.Event}
}

func eventLink(n int) node { return link(view.Link{Text: fmt.Sprint("event ", n), Event: n}) }

// rich sets what stands in backticks as code.
func rich(text string) []node {
	var nodes []node
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			nodes = append(nodes, el("code", part))
		} else {
			nodes = append(nodes, node{Text: part})
		}
	}
	return nodes
}

// clipped is a block's title where room is short. The name gives way, and the "#2" that tells it apart stays.
func clipped(title string) []node {
	name, ordinal, hasOrdinal := strings.Cut(title, " #")
	return []node{el("span.name", name), when(hasOrdinal, el("span.ordinal", " #"+ordinal))}
}

// icon is a shape for a state, so that colour never stands alone. The word is beside it.
func icon(kind string) node {
	return el("span.icon", attr("data-kind", kind), attr("aria-hidden", "true"))
}

// disclosure reports its opening under key, if it has one.
func disclosure(class, key, summary string, open bool, content ...node) node {
	return el("details"+class, attr("data-key", key), tree.Flag("open", open), el("summary", summary), content)
}

// block is text that may scroll, and so must be reachable by keyboard.
func block(class, label string, parts ...any) node {
	return el("pre"+class, append(parts, attr("tabindex", "0"), attr("role", "group"), attr("aria-label", label))...)
}

func percent(fraction float64) string { return fmt.Sprintf("%.2f%%", 100*fraction) }

// Sentence capitalises an error's text, and ends it.
func Sentence(text string) string {
	if text == "" {
		return text
	}
	return strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".") + "."
}

// Trouble says why a task has no result.
func Trouble(text string) []node {
	return []node{el("p.outcome", icon("warning"), el("span", rich(Sentence(text))))}
}

// Remark is a line that is neither good nor bad news.
func Remark(text string) []node { return []node{el("p.outcome.quiet", text)} }
