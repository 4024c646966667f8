package redact

import (
	"slices"
)

// markupReach is how far after a marker the punctuation of a call is kept.
const markupReach = 300

// maskProse masks text or thinking. It keeps line breaks, Markdown's code
// marks, and any tool-call markup with the tool names in it.
func (r *redactor) maskProse(text []byte, names []string) units {
	prose := unitsOf(text)
	for i := 0; i < len(prose); i++ {
		if unit := prose[i]; (unit == '<' || unit == '[') && wordAt(prose, i, markers) > 0 {
			markup := prose[i:min(i+markupReach, len(prose))]
			original := slices.Clone(markup)
			maskLoosely(markup)
			r.restoreNames(markup, original, names)
			i += len(markup) - 1
		} else if !isOneOf(unit, "\n`~") {
			prose[i] = blank(unit)
		}
	}
	return prose
}

func (r *redactor) restoreNames(masked, original units, names []string) {
	for _, name := range names[:min(len(names), 64)] {
		plain := unitsOf([]byte(name))
		for i := range original {
			if original.hasAt(i, plain) {
				copy(masked[i:], r.maskName(name))
			}
		}
	}
}

func isNamePart(unit uint16) bool { return isLetter(unit) || isDigit(unit) || isOneOf(unit, "_-.:/") }

// maskName keeps a name up to anything that no name has, since a garbled one
// may hold arguments.
func (r *redactor) maskName(name string) units {
	masked := unitsOf([]byte(name))
	plain := slices.IndexFunc(masked, func(unit uint16) bool { return !isNamePart(unit) })
	if plain < 0 {
		plain = len(masked)
	}
	if r.maskNames {
		r.maskString(masked[:plain], []byte(name))
	}
	maskLoosely(masked[plain:])
	return masked
}
