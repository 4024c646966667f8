package notation

import "github.com/toolreplay/toolreplay/replay/internal/jsonscan"

// Setting is what surrounds a printed value.
type Setting interface {
	// OnWire reports a value that follows data:, where a client would expect JSON.
	OnWire() bool
	// Resume returns where the value goes on, in a line that starts between its tokens.
	Resume(lineStart int) int
	// ResumeString is Resume for a line that starts inside a string.
	ResumeString(lineStart int) int
}

// Result is a printed value, rewritten.
type Result struct {
	Value   jsonscan.Value // absent if the text could not be read
	End     int            // of the value in the text, or where reading failed
	Shallow bool           // the printer left out what lay too deep
	Wrapped bool           // a terminal had broken a string over lines
}

// Reader reads printed values. It reuses its memory, so a Result holds until the next Read.
type Reader struct {
	parser parser
	doc    jsonscan.Doc
}

// Read rewrites the value at an opening.
func (r *Reader) Read(text []byte, opening Opening, setting Setting) Result {
	p := &r.parser
	p.reset(text, opening.At, setting)
	ok := opening.read(p)
	result := Result{End: p.pos, Shallow: p.shallow, Wrapped: p.wrapped}
	if ok {
		result.Value = r.doc.Parse(p.json)
		r.doc.Annotate(p.printing)
	}
	return result
}
