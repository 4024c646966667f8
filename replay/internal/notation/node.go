package notation

import "github.com/toolreplay/toolreplay/replay/internal/scan"

// node is what console.log prints:
//
//	AIMessageChunk { id: undefined, at: 2026-03-09T14:07:21.350Z,
//	  choices: [Array], bytes: Uint8Array(2) [ 123, 125 ] }
var node = notation{
	constants: map[string]string{"undefined": "null", "NaN": "null", "Infinity": "null"},
	values: []form{
		meansNull("-Infinity", offTheWire),
		{firstBytes: "[", scope: anywhere, read: readPlaceholder},
		{firstBytes: "0123456789", read: readDate},
	},
	named: []func(*parser, []byte) outcome{readSizedCollection, readInstance},
}

var (
	tooDeepToPrint = []string{"[Object]", "[Array]"}
	noData         = []string{"[Function", "[AsyncFunction", "[Getter", "[Circular"}
)

func readPlaceholder(p *parser) outcome {
	switch {
	case p.eat("[Object: null prototype]"):
		return takenIf(p.value())
	case p.eatAny(tooDeepToPrint):
		p.shallow = true
		return p.writeElision()
	case p.eatAny(noData):
		p.skipPast("]")
		return p.write("null")
	}
	return notThis
}

func readDate(p *parser) outcome {
	if !scan.HasShape(p.text, p.pos, "0000-00-00T") {
		return notThis
	}
	return p.writeString(p.take(func(c byte) bool { return scan.IsWord(c) || scan.IsOneOf(c, "-:.") }))
}

// readSizedCollection reads the rest of Uint8Array(3) [ 1, 2, 3 ] or Map(1) { 'a' => 1 }.
func readSizedCollection(p *parser, name []byte) outcome {
	if p.peek() != '(' {
		return notThis
	}
	afterSize := scan.While(p.text, p.pos+1, scan.IsDigit)
	if !scan.Has(p.text, afterSize, ") [") && !scan.Has(p.text, afterSize, ") {") {
		return notThis
	}
	p.pos = afterSize + len(")")
	p.nameClass(name)
	return takenIf(p.value())
}

func readInstance(p *parser, name []byte) outcome {
	brace := scan.Blanks(p.text, p.pos)
	if scan.At(p.text, brace) != '{' {
		return notThis
	}
	p.pos = brace
	p.nameClass(name)
	return takenIf(p.container(braces))
}
