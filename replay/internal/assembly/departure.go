package assembly

// DepartureKind is a way in which events left the protocol.
type DepartureKind uint8

// What the state machine notices. The checks decide what is worth a finding.
const (
	FrameSplit DepartureKind = iota
	FramesGlued
	EventNameMismatch
	EventNameMissing
	UsageMissing
	UnknownEvent
	OrphanDelta
	OrphanStop
	DuplicateStart
	DeltaAfterStop
	DeltaTypeMismatch
	EventAfterEnd
	StopReasonEarly
	IndexMissing
	IndexShared
	IndexGap
	IDChanged
	IDDuplicate
	IdentityBlanked
	NameLate
	NameRepeated
	NameSplit
	InputAsObject
)

// Departure is the first occurrence of a kind in a block, or in the message.
type Departure struct {
	Kind      DepartureKind
	Event     int
	Count     int
	Block     *Block // nil if it concerns the message
	Got, Want string
}

type departureKey struct {
	kind  DepartureKind
	block *Block
}

func (m *Message) depart(kind DepartureKind, block *Block, got, want string) {
	m.changes++
	m.kinds |= 1 << kind
	// A fault tends to recur at every event, so the newest are tried before the map.
	for i := len(m.Departures) - 1; i >= max(0, len(m.Departures)-4); i-- {
		if d := m.Departures[i]; d.Kind == kind && d.Block == block {
			d.Count++
			return
		}
	}
	key := departureKey{kind, block}
	if d := m.departed[key]; d != nil {
		d.Count++
		return
	}
	d := &Departure{kind, m.now(), 1, block, got, want}
	put(&m.departed, key, d)
	m.Departures = append(m.Departures, d)
}

func (m *Message) hasDeparted(kind DepartureKind) bool { return m.kinds&(1<<kind) != 0 }

// put makes the map on first use, since most messages need few of theirs.
func put[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = value
}
