package pipeline

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/container"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/paste"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/scan"
	"github.com/toolreplay/toolreplay/replay/internal/store"
	"github.com/toolreplay/toolreplay/replay/internal/wire"
)

// sink is the paste.Sink that carries frames through a dialect to the assembler.
type sink struct {
	identifier
	assembler *assembly.Assembler
	fastPath  fastPath
	batch     event.Batch

	progress     func(events int)
	nextProgress int

	// For the refusal, should there be no events.
	document     dialect.Document
	documentText []byte
	firstDamage  *wire.Damage
}

// progressEvery is how many events lie between two reports of progress.
const progressEvery = 1 << 15

func newSink(s *store.Store, assembler *assembly.Assembler, options Options) *sink {
	return &sink{
		identifier:   identifier{store: s},
		assembler:    assembler,
		fastPath:     fastPath{off: options.Plain},
		progress:     options.Progress,
		nextProgress: progressEvery,
	}
}

// begin starts a body; nothing continues from the one before.
func (s *sink) begin(exchange *container.Exchange) {
	s.body = body{}
	s.fastPath.forget()
	s.assembler.Begin(exchange)
}

func (s *sink) isFull() bool { return s.assembler.Events() > refusal.MaxEvents }

// Take implements paste.Sink.
func (s *sink) Take(p *paste.Payload, id paste.Identity) {
	if id.Kind == paste.Document {
		s.noteDocument(p.Value)
		return
	}
	if s.isFull() {
		return
	}
	d := s.translate(p, id)
	before := s.context
	s.follow(d, &s.batch, p.Value.Exists() && id.Kind != paste.UnknownEvent)
	if s.context != before {
		s.fastPath.forget()
	} else if id.Kind == paste.Event && !s.isCommentaryPart(&s.batch) {
		s.fastPath.learn(p, &s.batch)
	}
	s.fastPath.disturb()
	s.assembler.Add(&p.Frame, &s.batch, p.Value)
	s.noteAdded(&p.Frame)
	if p.Value.HoldsPinnedStandIn() {
		s.assembler.NoteElision()
	}
}

func (s *sink) translate(p *paste.Payload, id paste.Identity) *dialect.Dialect {
	if id.Kind == paste.UnknownEvent {
		s.current.TranslateUnknown(p.Value, s.store.Name(p.Frame.Name), &s.batch)
		return s.current
	}
	d := id.Dialect.(*dialect.Dialect)
	switch {
	case id.Kind == paste.ErrorEvent:
		d.TranslateFailure(p.Value, &s.batch)
	case p.Value.Exists():
		d.Translate(p.Value, &s.batch)
	default:
		d.TranslateDone(&s.batch)
	}
	return d
}

func (s *sink) noteAdded(frame *wire.Frame) {
	s.latest = frame.Span
	if s.assembler.Events() >= s.nextProgress {
		s.reportProgress()
	}
}

func (s *sink) reportProgress() {
	s.nextProgress += progressEvery
	if s.progress != nil {
		s.progress(s.assembler.Events())
	}
}

// Lose implements paste.Sink.
func (s *sink) Lose(damage wire.Damage) {
	if s.firstDamage == nil || s.firstDamage.Kind.IsElision() { // anything else says more than an ellipsis
		s.firstDamage = &damage
	}
	s.fastPath.disturb()
	s.assembler.Lose(damage)
}

// documentsByWeight says which document a refusal speaks of, where a capture has several.
var documentsByWeight = []dialect.Document{
	dialect.NoDocument, dialect.AgentLine, dialect.Request, dialect.ErrorBody, dialect.WholeResponse,
}

func (s *sink) noteDocument(value jsonscan.Value) {
	const quotedBytes = 400
	document := dialect.DocumentOf(value)
	if slices.Index(documentsByWeight, document) > slices.Index(documentsByWeight, s.document) {
		s.document = document
		s.documentText = append(s.documentText[:0], scan.Head(value.Raw(), quotedBytes)...)
	}
}
