package catalog

import "slices"

// ScriptInput is the Location of a saved script's arguments, which are no part of any request.
const ScriptInput Location = "script"

// Script is JavaScript that the author has saved as a tool.
type Script struct {
	// Source is the body of an async function, which finds the call's arguments in args.
	Source string
	// Callees are the only operations that it can call.
	Callees []Callee
}

// Callee is an operation that a saved script names.
type Callee struct {
	// Spelling is the text by which the script names it, usually its id.
	Spelling string
	// Name is that of one of the catalog's Operations that is no script, or of one of its Unlisted.
	Name string
}

// HasScripts reports whether some tool is a saved script, so that a server needs the script engine.
func (c *Catalog) HasScripts() bool {
	return slices.ContainsFunc(c.Operations, func(op *Operation) bool { return op.Script != nil })
}

// Requests returns the operations whose requests a tool may send: op itself, or if it is a saved script, its Callees in order.
func (c *Catalog) Requests(op *Operation) []*Operation {
	if op.Script == nil {
		return []*Operation{op}
	}
	all := slices.Concat(c.Unlisted, c.Operations)
	called := make([]*Operation, len(op.Script.Callees))
	for i, callee := range op.Script.Callees {
		called[i] = all[slices.IndexFunc(all, func(other *Operation) bool { return other.Name == callee.Name && other.Script == nil })]
	}
	return called
}
