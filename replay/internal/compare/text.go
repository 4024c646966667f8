package compare

import (
	"bytes"
	"fmt"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// stretch is a part of a call's text.
type stretch struct{ start, end int }

// textDifference names the first place where two inputs part.
func textDifference(a, b *call) Item {
	x, y := stretch{0, len(a.Raw)}, stretch{0, len(b.Raw)}
	// Between two whole values, spacing and key order are no difference.
	if first, second := jsonscan.Parse(a.Raw), jsonscan.Parse(b.Raw); first.Exists() && second.Exists() {
		first, second = narrow(first, second)
		x.start, x.end = first.Span()
		y.start, y.end = second.Span()
	}
	for x.start < x.end && y.start < y.end {
		r, size := wtf8.DecodeRune(a.Raw[x.start:x.end])
		other, otherSize := wtf8.DecodeRune(b.Raw[y.start:y.end])
		if r != other {
			break
		}
		x.start, y.start = x.start+size, y.start+otherSize
	}
	for x.end > x.start && y.end > y.start {
		last, otherLast := wtf8.Floor(a.Raw, x.end-1), wtf8.Floor(b.Raw, y.end-1)
		if !bytes.Equal(a.Raw[last:x.end], b.Raw[otherLast:y.end]) {
			break
		}
		x.end, y.end = max(last, x.start), max(otherLast, y.start)
	}

	was, is := a.Raw[x.start:x.end], b.Raw[y.start:y.end]
	quote := func(text []byte) string { return phrase.Code(wtf8.Head(text, 60)) }
	item := Item{A: a.at(a.EventOf(x.start)), B: b.at(b.EventOf(y.start))}
	what := ""
	switch {
	case len(is) == 0:
		item.Kind, what = "text-lost", fmt.Sprintf("B lost %s: %s", phrase.Count(wtf8.Units(was), "character"), quote(was))
	case len(was) == 0 && (bytes.HasSuffix(b.Raw[:y.start], is) || bytes.HasPrefix(b.Raw[y.end:], is) || jsonscan.SameValue(is, a.Raw)):
		item.Kind, what = "text-doubled", fmt.Sprintf("B has %s twice", quote(is))
	case len(was) == 0:
		item.Kind, what = "text-added", fmt.Sprintf("B adds %s", quote(is))
	default:
		item.Kind, what = "text-changed", fmt.Sprintf("A has %s where B has %s", quote(was), quote(is))
	}
	item.Text = fmt.Sprintf("In %s, at character %s, %s.", a.title(), phrase.Number(wtf8.Units(a.Raw[:x.start])+1), what)
	return item
}

// narrow descends to the smallest pair of values that holds the first difference.
func narrow(a, b jsonscan.Value) (jsonscan.Value, jsonscan.Value) {
	const deepest = 16 // each level compares what is below it again
	for range deepest {
		inA, inB := children(a), children(b)
		if a.Kind() != b.Kind() || len(inA) != len(inB) {
			break
		}
		others := map[string]jsonscan.Value{}
		for _, c := range inB {
			others[c.key] = c.value
		}
		parent := a
		for _, c := range inA {
			if other := others[c.key]; other.Exists() && !jsonscan.SameValue(c.value.Raw(), other.Raw()) {
				a, b = c.value, other
				break
			}
		}
		if a == parent {
			break
		}
	}
	return a, b
}

type child struct {
	key   string
	value jsonscan.Value
}

func children(v jsonscan.Value) (list []child) {
	for item := range v.Items() {
		list = append(list, child{fmt.Sprint(len(list)), item})
	}
	for key, member := range v.Members() {
		list = append(list, child{string(key.Text()), member})
	}
	return list
}
