package main

import (
	"encoding/binary"
	"slices"
)

// withOneDataSegment rewrites a module's data section. Go's linker leaves out every
// run of zeros, and so writes 100,000 segments, whose headers compress far worse
// than the zeros do. Memory starts as zeros, so the module means the same.
//
// See https://webassembly.github.io/spec/core/binary/modules.html#data-section.
func withOneDataSegment(module []byte) []byte {
	const headerSize, dataSection = 8, 11
	in := &reader{module[headerSize:]}
	out := slices.Clone(module[:headerSize])
	for len(in.rest) > 0 {
		id := in.take(1)[0]
		section := in.take(in.number())
		if id == dataSection {
			section = joinSegments(&reader{section})
		}
		out = appendSized(append(out, id), section)
	}
	return out
}

// A segment is "in memory 0, at i32.const OFFSET end", and then its bytes.
const beforeOffset, afterOffset = "\x00\x41", "\x0b"

func joinSegments(in *reader) []byte {
	var memory []byte
	for range in.number() {
		in.take(len(beforeOffset))
		offset := in.number()
		in.take(len(afterOffset))
		content := in.take(in.number())
		memory = append(memory, make([]byte, max(0, offset+len(content)-len(memory)))...)
		copy(memory[offset:], content)
	}
	const oneSegmentAtZero = "\x01" + beforeOffset + "\x00" + afterOffset
	return appendSized([]byte(oneSegmentAtZero), memory)
}

func appendSized(dst, content []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(content))), content...)
}

type reader struct{ rest []byte }

func (r *reader) take(n int) (taken []byte) {
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *reader) number() int {
	n, size := binary.Uvarint(r.rest)
	r.take(size)
	return int(n)
}
