package catalog

import "slices"

// EachItem is the step of a Member's Path that enters every item of a list.
const EachItem = "[]"

// Member is a place inside an argument's value that a model cannot set.
type Member struct {
	// Path is the keys that lead to it. The step "*" is every key of an object, and EachItem every item of a list.
	Path []string
	// Fixed is the JSON value that is sent there. If it is empty, nothing is.
	Fixed string
}

// IsAlwaysSent reports whether the member is sent even by a call that gives nothing around it.
// One in a list or a map is sent only in the items that a call gives.
func (m Member) IsAlwaysSent() bool {
	return m.Fixed != "" && !slices.Contains(m.Path, EachItem) && !slices.Contains(m.Path, "*")
}

// GuardsBody reports whether the argument is, or has, a part of the body that a model cannot set.
func (a *Argument) GuardsBody() bool { return a.InBody() && (a.Fixed != "" || a.Members != nil) }
