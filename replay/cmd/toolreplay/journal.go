package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/toolreplay/toolreplay/replay"
	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/relay"
	"github.com/toolreplay/toolreplay/replay/internal/watch"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// journal saves each exchange at once, and diagnoses it out of the traffic's way.
type journal struct {
	console
	path  string
	file  *relay.File // or nil
	queue chan saved
	done  chan struct{}
	watch watch.Watch

	exchanges, unsaved int
	verdicts           tally
	worst              check.Verdict
	calls, echoes      int
	brokenEchoes       int
	firstBrokenEcho    string
}

type saved struct {
	*relay.Exchange
	entry []byte
	err   error
}

func openJournal(c console, path string, replaces bool) (*journal, error) {
	const backlog = 256
	j := &journal{console: c, path: path, queue: make(chan saved, backlog), done: make(chan struct{})}
	j.verdicts, j.worst = tally{}, check.OK
	if info, err := os.Lstat(path); replaces && err == nil && info.Mode().IsRegular() {
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	if path != "" {
		file, err := relay.Create(path, replay.Version)
		if errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("%s exists; choose another name, or give --force to replace a file", path)
		} else if err != nil {
			return nil, err
		}
		j.file = file
	}
	go func() {
		for exchange := range j.queue {
			j.tell(exchange)
		}
		close(j.done)
	}()
	return j, nil
}

func (j *journal) add(e *relay.Exchange) {
	s := saved{Exchange: e, entry: e.Entry()}
	if j.file != nil {
		s.err = j.file.Append(s.entry)
	}
	j.queue <- s
}

func (j *journal) close() {
	close(j.queue)
	<-j.done
}

func (j *journal) tell(s saved) {
	const shownPath = 100
	judged := j.watch.Judge(s.Exchange, s.entry)
	if s.IsOwnAnswer { // our own refusal is no finding
		judged.Findings = slices.DeleteFunc(judged.Findings, func(f *check.Finding) bool {
			return !watch.IsAboutEcho(f)
		})
	}
	j.count(judged, s.IsOwnAnswer)
	line := fmt.Sprintf("%4d %s %s", j.exchanges, s.Method, wtf8.Head(s.Path, shownPath))
	if s.Status != 0 {
		line += fmt.Sprint(" ", s.Status)
	}
	line += j.outcome(judged, s.IsOwnAnswer)
	if s.Failure != "" && (s.Status != 0 || !judged.IsModels) { // with no answer, the finding has said it
		line += " (" + wtf8.Visible(s.Failure) + ")"
	}
	fmt.Fprintln(j.errOut, line)
	if s.err != nil {
		j.unsaved++
		j.warn(fmt.Sprintf("exchange %d was not saved, and traffic goes on: %v", j.exchanges, s.err))
	}
}

func (j *journal) count(judged watch.Judgement, isOwnAnswer bool) {
	j.exchanges++
	j.calls, j.echoes = j.calls+len(judged.Calls), j.echoes+judged.Echoes
	if verdict := check.VerdictOf(judged.Findings); judged.IsModels && !isOwnAnswer {
		j.verdicts[string(verdict)]++
		if verdict.IsAtLeast(j.worst) {
			j.worst = verdict
		}
	}
	for _, f := range judged.Findings {
		if watch.IsAboutEcho(f) {
			j.brokenEchoes++
			j.firstBrokenEcho = cmp.Or(j.firstBrokenEcho, f.Text)
		}
	}
}

func (j *journal) outcome(judged watch.Judgement, isOwnAnswer bool) string {
	const shownCalls = 200
	verdict := check.VerdictOf(judged.Findings)
	title := "  " + j.errColours.verdict(verdict, capture.VerdictTitle(verdict)) + ": "
	switch {
	case judged.Problem != "":
		return "  not diagnosed: " + wtf8.Visible(judged.Problem)
	case verdict != check.OK:
		return title + check.AsTold(judged.Findings)[0].Clause
	case !judged.IsModels || isOwnAnswer:
		return ""
	case len(judged.Calls) == 0:
		return title + "no call"
	}
	return title + wtf8.Head(strings.Join(judged.Calls, ", "), shownCalls)
}

// finish says what was saved, and reports whether that is everything.
func (j *journal) finish() (isSaved bool) {
	summary := phrase.Count(j.exchanges, "exchange")
	if len(j.verdicts) > 0 {
		summary += ": " + j.verdicts.String()
	}
	j.warn(summary + ".")
	if j.exchanges == 0 {
		j.warn("no request came. The client may have a base URL of its own, or send through a proxy " +
			"(HTTP_PROXY, HTTPS_PROXY) that NO_PROXY=127.0.0.1 would avoid.")
	}
	if j.file == nil {
		return true
	}
	size, err := j.file.Close()
	switch {
	case err != nil:
		j.warn(fmt.Sprintf("%s may not be saved: %v", j.path, err))
	case j.unsaved > 0:
		j.warn(fmt.Sprintf("%s lacks %s that could not be saved.", j.path, phrase.Count(j.unsaved, "exchange")))
	case size > refusal.MaxBytes:
		j.warn(j.path + " is saved, but is over the 256 MiB that toolreplay reads; record a shorter run.")
	case j.exchanges > 0:
		j.warn(fmt.Sprintf("saved in %s. Drop it on the page to step through it, or run: toolreplay %[1]s", j.path))
	}
	return err == nil && j.unsaved == 0
}
