package tree

import "fmt"

// The limits on a document. Microsoft Graph's beta has 47 MB and 1.5 million values, nested 14 deep.
const (
	// MaxDepth is how deep values may be nested.
	MaxDepth = 256
	// MaxBytes and MaxValues hold for all files and overlays together, with what aliases and overlays copy.
	MaxBytes  = 128 << 20
	MaxValues = 3_000_000
	// MaxCopiedBytes and MaxCopiedValues hold for what YAML aliases and overlays copy. They are lower,
	// because a copy costs its author nothing, and each tool that uses it writes it out again.
	MaxCopiedBytes  = 32 << 20
	MaxCopiedValues = 1_000_000
	// MaxYAMLNodes is how many keys and values one YAML file may have. The parser holds them all, each in twice the memory of a Node.
	MaxYAMLNodes = 3_000_000
)

// Size is an amount of a document.
type Size struct {
	Values int
	Bytes  int
}

// Plus returns the sum of s and other.
func (s Size) Plus(other Size) Size {
	return Size{Values: s.Values + other.Values, Bytes: s.Bytes + other.Bytes}
}

// Size returns the number of values in n, itself included, and the bytes of their keys and text.
// What an alias shares is counted each time that it appears.
func (n *Node) Size() Size {
	size := Size{Values: 1, Bytes: len(n.Text)}
	for child := range n.each {
		size = size.Plus(child.Size())
		size.Bytes += len(child.Key)
	}
	return size
}

// Budget counts one document against the limits. The zero value has counted nothing. It is not safe for concurrent use.
type Budget struct {
	total  Size
	copied Size
	err    error
}

// BytesLeft returns how many more bytes the document may have.
func (b *Budget) BytesLeft() int { return MaxBytes - b.total.Bytes }

// Err returns the error of the first limit that was passed, or nil.
func (b *Budget) Err() error { return b.err }

// Add counts a part of the document that was read at a position. Once a limit is passed, it returns Err.
func (b *Budget) Add(size Size, at Position) error {
	b.total = b.total.Plus(size)
	switch {
	case b.total.Bytes > MaxBytes:
		return b.Refuse(at, "the document is over the limit of %d MiB, in all its files", MaxBytes>>20)
	case b.total.Values > MaxValues:
		return b.Refuse(at, "the document has more than %d values in all its files, which is the limit", MaxValues)
	}
	return b.err
}

// AddCopy is Add for what an alias or an overlay repeats.
func (b *Budget) AddCopy(size Size, at Position) error {
	const message = "overlays and YAML aliases expand to more than %d %s, which is the limit; use $ref"
	b.copied = b.copied.Plus(size)
	switch {
	case b.copied.Bytes > MaxCopiedBytes:
		return b.Refuse(at, message, MaxCopiedBytes>>20, "MiB")
	case b.copied.Values > MaxCopiedValues:
		return b.Refuse(at, message, MaxCopiedValues, "values")
	}
	return b.Add(size, at)
}

// Refuse records that a limit was passed at a position, unless one was passed before. It returns Err.
func (b *Budget) Refuse(at Position, format string, operands ...any) error {
	if b.err == nil {
		b.err = &Error{Position: at, Message: fmt.Sprintf(format, operands...)}
	}
	return b.err
}

const tooDeepFormat = "values are nested more than %d deep, which is the limit"

// TooDeep returns the error for a value that is nested deeper than MaxDepth.
func TooDeep(at Position) error {
	return &Error{Position: at, Message: fmt.Sprintf(tooDeepFormat, MaxDepth)}
}
