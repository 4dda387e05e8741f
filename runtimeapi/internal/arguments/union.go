package arguments

import (
	"errors"
	"slices"

	"github.com/tidwall/gjson"
)

const (
	// cheapChoice is the steps of work up to which a choice is made again and not remembered.
	cheapChoice = 64
	// mostChoices bounds the memory for remembered choices. A call that needs more is refused.
	mostChoices = 1 << 20
)

// The distances that a fault puts between a value and a branch. The nearest branch is the one that was most likely meant.
const (
	otherFaultDistance = 1
	otherTagDistance   = 100   // the value, or a member of it, is not the branch's constant
	otherTypeDistance  = 10000 // the value itself has another type
	noBranchDistance   = 1 << 28
)

// trial is a walk that only measures how far a value is from one branch of a union. It explains and keeps nothing.
type trial struct {
	running  bool
	strict   bool // it makes no repairs
	depth    int  // of the value that is tried
	distance int  // 0 while the value fits
	limit    int  // the distance at which the branch can no longer be chosen
	unfit    bool // the value itself is of the wrong type, or not in the enum
}

func (t *trial) lost() bool { return t.running && t.distance >= t.limit }

// choice is the branch of a union that a value fits, or else the one that it is nearest to.
type choice struct {
	branch   *rule // nil if every branch leads only back to the union
	distance int
	unfit    bool
}

// choiceKey names a union at one value of the call.
type choiceKey struct {
	union  *rule
	index  int // of the value in the call's text
	strict bool
}

// unionState keeps nested unions from taking exponential time: a costly choice is made once.
type unionState struct {
	open    []choiceKey // the choices that are being made
	choices map[choiceKey]choice
}

// chooseBranches returns rules with the nearest branch of each of their unions, and a union that value does not fit, if any.
//
// In a trial it adds the distance of each union's choice and not the branch, which was walked when it was chosen.
func (w *walker) chooseBranches(rules ruleSet, value gjson.Result) (_ ruleSet, failed *rule) {
	rules = slices.Clip(rules)
	for i := 0; i < len(rules); i++ {
		r := rules[i]
		if r.branches == nil || !r.Type.Admits(value.Raw) {
			continue
		}
		switch chosen := w.choose(r, value); {
		case w.trial.running:
			w.addChoice(chosen)
		case chosen.unfit:
			return nil, r // no branch is near enough for its faults to help
		case chosen.distance > 0:
			failed = r
			fallthrough
		default:
			rules = rules.with(chosen.branch)
		}
	}
	return rules, failed
}

// addChoice adds the outcome of a nested union to the running trial.
func (w *walker) addChoice(chosen choice) {
	switch {
	case len(w.path) == w.trial.depth:
		w.trial.distance += chosen.distance
		w.trial.unfit = w.trial.unfit || chosen.unfit
	case chosen.distance > 0:
		// A wrong type or tag further down says little about this branch.
		w.trial.distance += otherFaultDistance
	}
}

// choose returns the first branch that value fits. One that it fits as it stands wins over one that needs a repair.
func (w *walker) choose(union *rule, value gjson.Result) choice {
	key := choiceKey{union, value.Index, w.trial.strict}
	if known, found := w.unions.choices[key]; found {
		return known
	}
	if cut, isCut := w.cutLoop(key); isCut {
		return cut
	}

	stepsBefore := w.steps
	w.unions.open = append(w.unions.open, key)
	chosen := w.nearest(union, value, true)
	if chosen.distance > 0 && !key.strict {
		chosen = w.nearest(union, value, false)
	}
	w.unions.open = w.unions.open[:len(w.unions.open)-1]

	// A choice outside any trial is not asked for again.
	if w.trial.running && w.steps-stepsBefore > cheapChoice {
		w.remember(key, chosen)
	}
	return chosen
}

// cutLoop returns the outcome for a union that is a branch of itself, or of too many others.
func (w *walker) cutLoop(key choiceKey) (choice, bool) {
	never := choice{distance: noBranchDistance, unfit: true}
	for i, open := range slices.Backward(w.unions.open) {
		switch {
		case open.index != key.index:
			return choice{}, false
		case len(w.unions.open)-i > maxDepth, open.union == key.union && key.union.onlyUnion():
			return never, true
		case open.union == key.union:
			// A subtype that extends its own union is a branch of itself. Its own keywords decide.
			return choice{}, true
		}
	}
	return choice{}, false
}

func (w *walker) remember(key choiceKey, chosen choice) {
	if w.unions.choices == nil {
		w.unions.choices = map[choiceKey]choice{}
	}
	if len(w.unions.choices) >= mostChoices {
		w.err = errors.New("the arguments hold too many values in nested unions to be checked; send fewer in one call")
		return
	}
	w.unions.choices[key] = chosen
}

// nearest tries each branch until one fits. With strict, it ends each trial at the first fault.
func (w *walker) nearest(union *rule, value gjson.Result, strict bool) choice {
	outer := w.trial
	written := len(w.out)
	best := choice{distance: noBranchDistance, unfit: true}
	for _, branch := range union.branches {
		w.trial = trial{running: true, strict: strict, depth: len(w.path), limit: best.distance}
		if strict {
			w.trial.limit = otherFaultDistance
		}
		w.value(ruleSet{branch()}, value)
		w.out = w.out[:written]
		if w.trial.distance < best.distance {
			best = choice{branch: branch(), distance: w.trial.distance, unfit: w.trial.unfit}
		}
		if best.distance == 0 || w.err != nil {
			break
		}
	}
	w.trial = outer
	return best
}

// addFault adds a fault at a depth of the path to the trial.
func (t *trial) addFault(kind faultKind, depth int) {
	atValue := depth == t.depth
	t.unfit = t.unfit || atValue && kind != wrongValue
	switch {
	case kind == wrongType && atValue:
		t.distance += otherTypeDistance
	case kind == wrongTag && depth <= t.depth+1:
		t.distance += otherTagDistance
	default:
		t.distance += otherFaultDistance
	}
}
