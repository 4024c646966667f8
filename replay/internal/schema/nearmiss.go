package schema

import "strings"

// NearMiss returns the candidate that name was probably meant to be, or "":
// the same but for case, separators, a namespace, or one slip.
func NearMiss(name string, candidates []string) string {
	const longestName = 128
	if len(name) > longestName {
		return ""
	}
	plain := fold(name)
	for _, candidate := range candidates[:min(len(candidates), 500)] {
		other := fold(candidate)
		if plain == other || min(len(plain), len(other)) >= 4 && (oneSlipApart(plain, other) || strings.HasSuffix(plain, other) || strings.HasSuffix(other, plain)) {
			return candidate
		}
	}
	return ""
}

var separators = strings.NewReplacer("_", "", "-", "", ".", "", " ", "")

func fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// oneSlipApart allows one letter added, lost or changed, or two swapped.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
