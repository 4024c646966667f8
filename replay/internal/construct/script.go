// Package construct makes streams for tests and benchmarks: any response, in
// any dialect, saved in any form. It shares no code with the readers.
package construct

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode/utf16"
)

// Call is a tool call, as its fragments. A fragment is JSON-escaped already,
// so that it can end between surrogate halves.
type Call struct {
	ID, Name  string
	Fragments []string
	Final     string // the escaped text of its snapshot, if that is not the fragments joined
}

func (c Call) final() string {
	if c.Final != "" {
		return c.Final
	}
	return strings.Join(c.Fragments, "")
}

// Script is one response.
type Script struct {
	ID          string
	Text        []string // escaped, like fragments
	Calls       []Call
	Limited     bool       // it ends on the output limit
	Interleaved bool       // the calls' fragments take turns
	Padding     *rand.Rand // adds the random padding that providers do
}

// Frame is one event. Role says what it is for, so that tests can damage it.
type Frame struct {
	Name, Payload string
	Role          Role
}

// Role is a frame's part in its response.
type Role uint8

// The roles.
const (
	Start Role = iota
	Text
	CallStart
	Fragment
	CallStop
	Stop
	End
)

// Split cuts text into escaped fragments, at any UTF-16 unit.
func Split(text string, size func() int) (fragments []string) {
	units := utf16.Encode([]rune(text))
	for len(units) > 0 {
		n := min(size(), len(units))
		fragments, units = append(fragments, escape(units[:n])), units[n:]
	}
	return fragments
}

// Escape is text as the inside of a JSON string.
func Escape(text string) string { return escape(utf16.Encode([]rune(text))) }

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func escape(units []uint16) string {
	var out strings.Builder
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if i+1 < len(units) && utf16.DecodeRune(r, rune(units[i+1])) != '\uFFFD' {
			r, i = utf16.DecodeRune(r, rune(units[i+1])), i+1
		}
		switch {
		case r > '\\' && !utf16.IsSurrogate(r):
			out.WriteRune(r)
		case escapes[r] != "":
			out.WriteString(escapes[r])
		case r < ' ' || utf16.IsSurrogate(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// writer gathers a response's frames.
type writer struct {
	Script
	frames []Frame
}

func (w *writer) add(role Role, name, format string, args ...any) {
	w.frames = append(w.frames, Frame{name, fmt.Sprintf(format, args...), role})
}

// typed adds a frame whose SSE name is its type.
func (w *writer) typed(role Role, name, format string, args ...any) {
	w.add(role, name, `{"type":"`+name+`"`+format+`}`, args...)
}

func (w *writer) pad(alphabet string) string {
	if w.Padding == nil {
		return ""
	}
	padding := make([]byte, w.Padding.IntN(16))
	for i := range padding {
		padding[i] = alphabet[w.Padding.IntN(len(alphabet))]
	}
	return string(padding)
}

func (w *writer) reason(tool, plain, limit string) string {
	switch {
	case w.Limited:
		return limit
	case len(w.Calls) > 0:
		return tool
	}
	return plain
}

// eachCall visits the calls' starts, fragments and stops in the script's order.
func (w *writer) eachCall(start func(int, Call), fragment func(int, string), stop func(int, Call)) {
	longest := 0
	for i, call := range w.Calls {
		start(i, call)
		if longest = max(longest, len(call.Fragments)); w.Interleaved {
			continue
		}
		for _, text := range call.Fragments {
			fragment(i, text)
		}
		stop(i, call)
	}
	for turn := 0; w.Interleaved && turn <= longest; turn++ {
		for i, call := range w.Calls {
			if turn < len(call.Fragments) {
				fragment(i, call.Fragments[turn])
			} else if turn == len(call.Fragments) {
				stop(i, call)
			}
		}
	}
}
