package rank

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// The factors on a score, fitted to the requests in bench/testdata/*-tuning.tsv.
const (
	subjectUnmentioned      = 0.55 // none of the operation's subject is in the request
	readForWrite            = 0.35 // or the reverse
	readForCommand          = 0.7
	bareRecord              = 0.7
	oneForSeveral           = 0.7
	otherAction             = 0.65
	unknownAction           = 0.85
	nothingToIdentify       = 0.8
	deprecated              = 0.6
	unrequestedIrreversible = 0.65 // irreversible, and the request has no verb for that
	sameObject              = 1.25
	sameNumber              = 1.25
)

// fit returns the factor on an entry's score. It favours an operation that does what the request's verb asks,
// to the request's object. mentioned is the weight of the terms of the entry's subject that the request has.
func (e *entry) fit(r *request, mentioned float32) float32 {
	factor := float32(1)
	if e.subject > 0 {
		factor = subjectUnmentioned + (1-subjectUnmentioned)*mentioned/e.subject
	}
	factor *= e.actionFit(r)
	// With nothing named or identified, a request more likely means a list than a part of one thing.
	if e.needsID && !r.hasName && !r.hasID {
		factor *= nothingToIdentify
	}
	if r.object != "" && r.object == e.object {
		factor *= sameObject
		if r.isPlural == e.isPlural && e.action == get {
			factor *= sameNumber
		}
	}
	// Whoever names a thing in a sentence seldom wants only its record.
	if e.getsOneByID && r.needsLookup() {
		factor *= bareRecord
	}
	if e.getsOneByID && r.isPlural && r.object == e.object {
		factor *= oneForSeveral
	}
	if e.op.Deprecated {
		factor *= deprecated
	}
	if r.action == unknown && e.isUnrequestedIrreversible(r) {
		factor *= unrequestedIrreversible
	}
	return factor
}

// isUnrequestedIrreversible reports whether the operation is irreversible, and no verb of the request asks for what it does.
func (e *entry) isUnrequestedIrreversible(r *request) bool {
	if e.op.Effect != catalog.Irreversible {
		return false
	}
	sharesAction := r.action != unknown && r.action == e.action
	sharesVerb := slices.ContainsFunc(e.verbs, func(term string) bool { return slices.Contains(r.terms, term) })
	// "refund a payment" asks for POST /refunds.
	startsWithObject := e.action != remove && len(r.terms) > 1 && r.terms[0] == e.object
	return !sharesAction && !sharesVerb && !startsWithObject
}

func (e *entry) actionFit(r *request) float32 {
	switch {
	case r.action == unknown && r.isCommand && e.action == get:
		return readForCommand
	case r.action == unknown || r.action == e.action:
		return 1
	case r.action == get || e.action == get:
		return readForWrite
	case e.action == unknown:
		return unknownAction
	}
	return otherAction
}
