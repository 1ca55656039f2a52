package sim

// An Event is one thing that happened in a fight. Unit and Other are indexes in
// [Fight.Units], or -1.
type Event struct {
	Kind        EventKind
	Unit, Other int
	Name        string
	Amount      float64
	Value       float64
	Square      Square
}

// EventKind says what an Event tells, and so which of its fields are set.
type EventKind uint8

// The kinds of event.
const (
	WaveBegan       EventKind = iota // Value is the wave, from 1; only where there are several
	RoundBegan                       // Value is the round
	RoundEnded                       // Value is the round; the fight goes on
	TurnBegan                        // Unit
	TurnSkipped                      // Unit is held by the status Name
	ActionUsed                       // Unit uses the action Name; Other is its first target
	AttackHit                        // Unit hits Other with Name; the effects follow
	AttackMissed                     // Unit misses Other with Name
	AttackCancelled                  // Other's on_attacked ended Unit's attack with Name
	Damaged                          // Unit takes Amount from Other, by the action or status Name if any, and has Value hp
	Healed                           // Unit gains Amount from Other, and has Value hp
	StatChanged                      // Unit's stat Name moves by Amount, to Value
	CostPaid                         // Unit pays Amount of the stat Name, and has Value
	StatusApplied                    // Unit gets the status Name from Other, for Value turns (0: until removed)
	StatusEnded                      // Unit loses the status Name
	UnitMoved                        // Unit steps to Square by the action Name; Other is its target
	UnitFell                         // Unit falls to Other
	UnitRevived                      // Unit is raised by Other, with Value hp
	UnitLeft                         // Unit leaves the fight
)
