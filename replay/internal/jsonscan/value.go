package jsonscan

import (
	"iter"
	"strconv"
)

// Value is one value in a Doc. Look-ups on the wrong kind give zero results,
// so paths chain without checks.
type Value struct {
	doc *Doc
	at  int32
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.doc == nil {
		return Absent
	}
	return v.doc.tokens[v.at].kind
}

// Exists reports a value that is present, though perhaps null.
func (v Value) Exists() bool { return v.doc != nil }

// Set reports a value that is present and not null.
func (v Value) Set() bool { return v.Kind() > Null }

// Span returns the value's offsets in the parsed text.
func (v Value) Span() (start, end int) {
	t := &v.doc.tokens[v.at]
	return int(t.start), int(t.end)
}

// Raw returns the value's JSON text.
func (v Value) Raw() []byte {
	if v.doc == nil {
		return nil
	}
	t := &v.doc.tokens[v.at]
	return v.doc.text[t.start:t.end:t.end]
}

// Get returns an object's member.
func (v Value) Get(key string) Value {
	if v.doc == nil || v.at == 0 && key != "" && v.doc.rootKeys&keyBit(key[0], len(key)) == 0 || v.doc.tokens[v.at].kind != Object {
		return Value{}
	}
	tokens := v.doc.tokens
	for i, end := v.at+1, tokens[v.at].next; i < end; i = tokens[i+1].next {
		t := &tokens[i]
		if int(t.end-t.start) == len(key)+2 && string(v.doc.text[t.start+1:t.end-1]) == key || t.flags&escaped != 0 && (Value{v.doc, i}).Is(key) {
			return v.child(i + 1)
		}
	}
	return Value{}
}

// Optional is Get for a member that can be done without: one that is elided,
// even in part, is absent, and nothing counts as lost.
func (v Value) Optional(key string) Value {
	member := v.Get(key)
	if member.Elided() {
		v.doc.tokens[member.at].flags &^= read
		return Value{}
	}
	return member
}

func (v Value) child(i int32) Value {
	if t := &v.doc.tokens[i]; t.flags&hidden != 0 {
		t.flags |= read
	}
	return Value{v.doc, i}
}

// Items yields an array's elements.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for i := v.at + 1; i < v.doc.tokens[v.at].next && yield(v.child(i)); i = v.doc.tokens[i].next {
		}
	}
}

// First returns an array's first element.
func (v Value) First() Value {
	if v.Kind() != Array || v.Empty() {
		return Value{}
	}
	return v.child(v.at + 1)
}

// Members yields an object's keys and values.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for i := v.at + 1; i < v.doc.tokens[v.at].next && yield(Value{v.doc, i}, Value{v.doc, i + 1}); i = v.doc.tokens[i+1].next {
		}
	}
}

// All yields the value and everything in it, keys too, in text order.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := v.at; v.doc != nil && i < v.doc.tokens[v.at].next && yield(Value{v.doc, i}); i++ {
		}
	}
}

// Empty reports a value that holds nothing: absent, null, "", [] or {}.
func (v Value) Empty() bool {
	switch v.Kind() {
	case Absent, Null:
		return true
	case String:
		return len(v.look()) == len(`""`)
	case Array, Object:
		return v.doc.tokens[v.at].next == v.at+1
	}
	return false
}

// look returns a scalar's JSON text, and notes that something depends on it.
func (v Value) look() []byte {
	t := &v.doc.tokens[v.at]
	t.flags |= read
	return v.doc.text[t.start:t.end]
}

// Bytes returns a string's text. It may share memory with the Doc's text.
func (v Value) Bytes() []byte {
	if v.Kind() != String {
		return nil
	}
	quoted := v.look()
	if v.doc.tokens[v.at].flags&escaped == 0 {
		return quoted[1 : len(quoted)-1 : len(quoted)-1]
	}
	text, _ := v.AppendText(make([]byte, 0, len(quoted)+8))
	return text
}

// Str returns a string's text.
func (v Value) Str() string { return string(v.Bytes()) }

// Is reports a string with this text.
func (v Value) Is(text string) bool { return v.Kind() == String && string(v.Bytes()) == text }

// Int returns an integer.
func (v Value) Int() (int, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	digits := v.look()
	if len(digits) > 2 && string(digits[len(digits)-2:]) == ".0" { // as a float passes through Python
		digits = digits[:len(digits)-2]
	}
	n, err := strconv.Atoi(string(digits))
	return n, err == nil
}

// Float returns a number.
func (v Value) Float() (float64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	n, err := strconv.ParseFloat(string(v.look()), 64)
	return n, err == nil
}

// Elided reports that the value is, or holds, a stand-in for elided data.
func (v Value) Elided() bool { return v.anyToken(hidden) }

// ElisionRead reports that a look-up ran into elided data.
func (v Value) ElisionRead() bool { return v.anyToken(hidden | read) }

func (v Value) anyToken(want flags) bool {
	if v.doc == nil || v.doc.flags&hidden == 0 {
		return false
	}
	for _, t := range v.doc.tokens[v.at:v.doc.tokens[v.at].next] {
		if t.flags&want == want {
			return true
		}
	}
	return false
}

// Source returns the whole text that the value was parsed in.
func (v Value) Source() []byte { return v.doc.text }
