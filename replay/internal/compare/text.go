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
	x, y = withoutSharedEnds(a.Raw, b.Raw, x, y)

	const shown = 60
	was, is := a.Raw[x.start:x.end], b.Raw[y.start:y.end]
	item := Item{A: a.at(a.EventOf(x.start)), B: b.at(b.EventOf(y.start))}
	var what string
	switch {
	case len(is) == 0:
		item.Kind = "text-lost"
		what = fmt.Sprintf("B lost %s: %s", phrase.Count(wtf8.Units(was), "character"), phrase.Quote(was, shown))
	case len(was) > 0:
		item.Kind = "text-changed"
		what = fmt.Sprintf("A has %s where B has %s", phrase.Quote(was, shown), phrase.Quote(is, shown))
	case bytes.HasSuffix(b.Raw[:y.start], is), bytes.HasPrefix(b.Raw[y.end:], is), jsonscan.SameValue(is, a.Raw):
		item.Kind = "text-doubled"
		what = fmt.Sprintf("B has %s twice", phrase.Quote(is, shown))
	default:
		item.Kind = "text-added"
		what = "B adds " + phrase.Quote(is, shown)
	}
	character := wtf8.Units(a.Raw[:x.start]) + 1
	item.Text = fmt.Sprintf("In %s, at character %s, %s.", a.title(), phrase.Number(character), what)
	return item
}

// withoutSharedEnds takes off the characters that two stretches start and end with.
func withoutSharedEnds(a, b []byte, x, y stretch) (stretch, stretch) {
	for x.start < x.end && y.start < y.end {
		r, size := wtf8.DecodeRune(a[x.start:x.end])
		other, otherSize := wtf8.DecodeRune(b[y.start:y.end])
		if r != other {
			break
		}
		x.start, y.start = x.start+size, y.start+otherSize
	}
	for x.end > x.start && y.end > y.start {
		last, otherLast := wtf8.Floor(a, x.end-1), wtf8.Floor(b, y.end-1)
		if !bytes.Equal(a[last:x.end], b[otherLast:y.end]) {
			break
		}
		x.end, y.end = max(last, x.start), max(otherLast, y.start)
	}
	return x, y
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
