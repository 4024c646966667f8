package jsonscan

import (
	"iter"
	"math"
)

// Kind is the type of a value.
type Kind uint8

// Absent is the kind of the zero Value, which every failed look-up gives.
const (
	Absent Kind = iota
	Null
	False
	True
	Number
	String
	Array
	Object
)

type token struct {
	start, end int32
	next       int32 // index of the token after this value
	kind       Kind
	flags      flags
}

// Doc is a parsed value: a flat list of spans over the text, with no copies.
// It is reused from one parse to the next, which ends its earlier Values.
type Doc struct {
	Scanner  Scanner
	text     []byte
	tokens   []token
	flags    flags
	rootKeys uint64 // a bit for each key of the root, so that most misses need no search
}

func keyBit(first byte, length int) uint64 { return 1 << ((uint(first) + 11*uint(length)) & 63) }

func (d *Doc) noteRootKey(first byte, length int, f flags) {
	if d.rootKeys |= keyBit(first, length); f&escaped != 0 {
		d.rootKeys = math.MaxUint64
	}
}

// ParseAt reads the value that starts at offset at, and ignores what follows.
// It is absent on failure, which the Scanner then describes.
func (d *Doc) ParseAt(text []byte, at int) Value {
	d.text, d.tokens, d.flags, d.rootKeys = text, d.tokens[:0], 0, 0
	d.Scanner = Scanner{pos: at, stack: d.Scanner.stack[:0], doc: d}
	if !d.Scanner.Scan(text) {
		if d.Scanner.Status() != Complete {
			return Value{}
		}
		d.tokens = append(d.tokens, token{int32(d.Scanner.tokenStart), int32(len(text)), 1, Number, 0})
	}
	return Value{d, 0}
}

// Parse reads a text that is exactly one value.
func (d *Doc) Parse(text []byte) Value {
	root := d.ParseAt(text, 0)
	if d.Scanner.Feed(text) != Complete {
		return Value{}
	}
	return root
}

// Parse reads a text that is exactly one value, into a Doc of its own.
func Parse(text []byte) Value { return new(Doc).Parse(text) }

// Hide marks the nulls at these ascending offsets as stand-ins for elided data.
func (d *Doc) Hide(offsets []int) {
	for i := range d.tokens {
		if len(offsets) > 0 && int(d.tokens[i].start) == offsets[0] {
			d.tokens[i].flags |= hidden
			d.flags |= hidden
			offsets = offsets[1:]
		}
	}
}

// HasOddEscapes reports an escape that may be a surrogate half or U+FFFD.
func (d *Doc) HasOddEscapes() bool { return d.flags&oddEscape != 0 }

// Scalars yields the whole strings, keys, numbers and words of the last parse,
// even one that failed.
func (d *Doc) Scalars() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i, t := range d.tokens {
			if t.kind < Array && !yield(Value{d, int32(i)}) {
				return
			}
		}
	}
}
