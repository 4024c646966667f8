package source

import (
	"time"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

const day = 24 * 60 * 60 * 1000

// findTime returns the first timestamp in text, in milliseconds, and its place.
// Zones are ignored: only differences are shown.
func findTime(text []byte) (ms float64, start, end int) {
	for at := 0; at < len(text); at++ {
		if !isDigit(text[at]) {
			continue
		}
		run := skipWhile(text, at, isDigit)
		switch digits := run - at; {
		case digits <= 2 && matchDigits(text, run, ":00:00"):
			seconds := (number(text[at:run])*60+number(text[run+1:run+3]))*60 + number(text[run+4:run+6])
			fraction, end := fractionAt(text, run+6)
			date, start := dateBefore(text, at)
			return date + (float64(seconds)+fraction)*1000, start, end
		case text[at] == '1' && !isWord(byteAt(text, at-1)) && !isWord(byteAt(text, run)) && (digits == 13 || digits == 10 && byteAt(text, run) == '.'):
			fraction, end := fractionAt(text, run)
			return epochMilliseconds(float64(number(text[at:run])) + fraction), at, end
		}
		at = run
	}
	return 0, 0, 0
}

// dateBefore reads the date in front of a time of day. Without one it gives
// day 1, since 0 means no time at all.
func dateBefore(text []byte, at int) (ms float64, start int) {
	start = at - len("2006-01-02T")
	if !matchDigits(text, start, "0000-00-00") && !matchDigits(text, start, "0000/00/00") {
		return day, at
	}
	date := text[start:]
	return float64(time.Date(number(date[:4]), time.Month(number(date[5:7])), number(date[8:10]), 0, 0, 0, 0, time.UTC).UnixMilli()), start
}

// matchDigits compares text with a shape in which 0 stands for any digit.
func matchDigits(text []byte, at int, shape string) bool {
	for i := range len(shape) {
		if c := byteAt(text, at+i); c != shape[i] && (shape[i] != '0' || !isDigit(c)) {
			return false
		}
	}
	return true
}

func number(digits []byte) (n int) {
	for _, c := range digits {
		n = n*10 + int(c-'0')
	}
	return n
}

func fractionAt(text []byte, at int) (fraction float64, end int) {
	if c := byteAt(text, at); c != '.' && c != ',' || !isDigit(byteAt(text, at+1)) {
		return 0, at
	}
	scale := 1.0
	for end = at + 1; isDigit(byteAt(text, end)); end++ {
		scale /= 10
		fraction += float64(text[end]-'0') * scale
	}
	return fraction, end
}

// epochMilliseconds tells seconds, milli-, micro- and nanoseconds apart by size.
func epochMilliseconds(epoch float64) float64 {
	for _, perMillisecond := range []float64{1e-3, 1, 1e3, 1e6} {
		if ms := epoch / perMillisecond; ms >= 1e12 && ms < 1e13 {
			return ms
		}
	}
	return 0
}

// TimeOf reads a JSON timestamp, as text or since the epoch. It is 0 for anything else.
func TimeOf(value jsonscan.Value) float64 {
	if epoch, ok := value.Float(); ok {
		return epochMilliseconds(epoch)
	}
	ms, _, _ := findTime(value.Bytes())
	return ms
}

// clock carries times of day over midnight.
type clock struct{ last, days float64 }

func (c *clock) follow(ms float64) float64 {
	if ms < 2*day && c.last-ms > day*0.8 {
		c.days += day
	}
	c.last = ms
	return ms + c.days
}
