// Package scriptwire is what the server and a script's process say to each other over its standard input and output.
//
// They take turns. The server sends a line of JSON: first {source, args}, and then one Answer at a time. The process runs
// the script until it has to wait, and sends lines of its own, of which the last is Waiting, Returned or Failed.
package scriptwire

// Marker starts each line of the process that is meant for the server. The program's other packages may print lines too.
const Marker = '\x1e'

// BufferBytes is how much of an answer is written or read at once. It is what a pipe holds on Linux.
const BufferBytes = 64 << 10

// Kind follows the Marker, and says what the JSON on the rest of the line is.
type Kind byte

// The kinds of line. prelude.js spells them too.
const (
	Requested Kind = 'Q' // {id, function, name, arguments}
	Logged    Kind = 'L' // a string
	Waiting   Kind = 'W' // true if the script has already returned, or nothing
	Returned  Kind = 'R' // the script's value, or nothing
	Failed    Kind = 'F' // {name, message, line, byEngine}; byEngine marks what the script did not throw itself
)

// Line returns a message of the process.
func Line(kind Kind, json string) string { return string(Marker) + string(kind) + json + "\n" }

// The limits of one script.
const (
	// MemoryBytes limits the engine's heap.
	MemoryBytes = 256 << 20
	// MostRequests limits its uses of call and held. Each page counts as one.
	MostRequests = 10000
	// LogBytes is how much of its log is kept.
	LogBytes = 4000
)
