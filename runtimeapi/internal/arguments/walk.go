package arguments

import (
	"bytes"
	"context"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

const (
	// maxDepth is the deepest nesting of values, and of unions at one value, that is taken.
	maxDepth = 200
	// bytesPerStep is the length of text whose scanning counts as one step of work, as one small value does.
	bytesPerStep = 64
	// stepsPerPoll is the work between two looks at the context.
	stepsPerPoll = 1024
)

// walker copies values to out as compact JSON while it checks and repairs them. It serves one call.
type walker struct {
	ctx      context.Context
	err      error // why the walk was given up; the call is then refused
	steps    int
	nextPoll int

	exact      bool // no host has parsed the current value, so none has rounded its numbers
	mergePatch bool // the current value is in a merge patch, where null removes a field
	waived     bool // the call has waived the check
	unchecked  bool // the waiver covers the current value
	trial      trial
	unions     unionState

	path    []pathStep
	out     []byte
	faults  shortList
	dropped shortList // the paths of the nulls that were left out
}

// stopped reports whether the rest of the current walk can no longer change its outcome.
func (w *walker) stopped() bool { return w.err != nil || w.trial.lost() }

// spend counts the work of visiting a value, and gives up the walk if the context has ended.
func (w *walker) spend(value gjson.Result) {
	w.steps += 1 + len(value.Raw)/bytesPerStep
	if w.steps >= w.nextPoll && w.err == nil {
		w.nextPoll = w.steps + stepsPerPoll
		w.err = context.Cause(w.ctx)
	}
}

func (w *walker) value(rules ruleSet, value gjson.Result) {
	w.spend(value)
	if len(w.path) > maxDepth {
		w.tooDeep()
		return
	}
	if value.Type == gjson.Null && rules.admitNull() {
		w.out = append(w.out, "null"...)
		return
	}
	if !w.trial.strict && w.unquoted(rules, value) {
		return
	}
	if !w.trial.strict && rules.wantDigits(value) {
		value = w.quoted(value)
	}
	faultsBefore := w.faultCount()
	chosen, failed := w.chooseBranches(rules, value)
	noBranchIsNear := failed != nil && chosen == nil
	branchesAdded := len(chosen) > len(rules)
	switch {
	case w.stopped(), noBranchIsNear:
	case branchesAdded && w.unquoted(chosen, value): // a branch was chosen for what the string holds
	default:
		w.content(chosen, value)
	}
	if failed != nil && w.faultCount() == faultsBefore {
		w.mismatch(failed.Schema, value)
	}
}

// unquoted walks the value inside a string if the rules want that and not a string, and reports whether it did.
func (w *walker) unquoted(rules ruleSet, value gjson.Result) bool {
	if value.Type != gjson.String || rules.admitString() {
		return false
	}
	inner, ok := readBack(value)
	if !ok || !rules.admitType(inner.Raw) {
		return false
	}
	outer := w.exact
	w.exact = true
	w.value(rules, inner)
	w.exact = outer
	return true
}

// content checks every keyword of the rules but their unions.
func (w *walker) content(rules ruleSet, value gjson.Result) {
	for _, r := range rules {
		if !r.Type.Admits(value.Raw) {
			w.mismatch(r.Schema, value)
			return
		}
	}
	start := len(w.out)
	faultsBefore := w.faultCount()
	switch {
	case w.trial.running && !slices.ContainsFunc(rules, func(r *rule) bool { return !r.onlyUnion() }):
		// Nothing here can tell one branch from another. The walk that follows the trials looks inside.
		w.out = append(w.out, value.Raw...)
	case value.IsObject():
		w.object(rules, value)
	case value.IsArray():
		w.array(rules, value)
	case value.Type == gjson.String:
		w.text(rules, value.Str)
	case value.Type == gjson.Number:
		w.number(rules, value.Raw)
	default:
		w.out = append(w.out, value.Raw...)
	}
	if value.Type == gjson.JSON && w.faultCount() > faultsBefore {
		return // what was written is not whole
	}
	for _, r := range rules {
		if r.enum != nil && !r.enum.has(w.out[start:]) {
			w.notInEnum(r.Schema, value)
			return
		}
	}
}

func (w *walker) object(rules ruleSet, value gjson.Result) {
	w.out = append(w.out, '{')
	present := map[string]bool{}
	var memberRules ruleSet
	for key, member := range value.All() {
		if w.stopped() {
			return
		}
		w.enter(pathStep{key: key.Str})
		var closed *rule
		memberRules, closed = rulesOfMember(memberRules[:0], rules, key.Str)
		null := isNull(memberRules, member)
		switch {
		case closed != nil:
			w.spend(member)
			w.unknown(closed.Schema)
		case present[key.Str]:
			w.givenTwice()
		case null && w.mergePatch:
			present[key.Str] = true
			w.out = append(rawjson.AppendKey(w.out, key.Str), "null"...)
		case null && !w.trial.strict && !memberRules.admitNull():
			w.dropNull()
		default:
			present[key.Str] = true
			w.out = rawjson.AppendKey(w.out, key.Str)
			w.value(memberRules, member)
		}
		w.leave()
	}
	w.out = append(w.out, '}')
	// A merge patch leaves out what stays as it is, but gives the items of a list whole.
	isPartial := w.mergePatch && !slices.ContainsFunc(w.path, func(step pathStep) bool { return step.isItem })
	for i, r := range rules {
		if !isPartial {
			w.requireMembers(rules[:i], r, present)
		}
		w.count(r, schema.Object, len(present), "fields")
	}
}

// rulesOfMember appends the rules for an object's member to found. closed is a rule that takes no such member, or nil.
func rulesOfMember(found, rules ruleSet, name string) (_ ruleSet, closed *rule) {
	for _, r := range rules {
		switch declared := r.members[name]; {
		case declared != nil:
			found = found.with(declared())
		case r.Closed:
			return found, r
		default:
			found = found.with(r.additional())
		}
	}
	return found, nil
}

// requireMembers reports each member that r requires and that is not present, unless an earlier rule has reported it.
func (w *walker) requireMembers(earlier ruleSet, r *rule, present map[string]bool) {
	if r.required == nil {
		return
	}
	// The missing are counted from those present, so that a small object costs little however many are required.
	missing := len(r.required)
	for name := range present {
		if r.required[name] {
			missing--
		}
	}
	for _, name := range r.Required {
		if missing == 0 || !w.explaining() {
			break
		}
		if present[name] {
			continue
		}
		missing--
		if !slices.ContainsFunc(earlier, func(other *rule) bool { return other.required[name] }) {
			w.missing(name, r.Property(name))
		}
	}
	w.countFaults(missing)
}

func (w *walker) array(rules ruleSet, value gjson.Result) {
	var itemRules ruleSet
	var seen *itemSet
	for _, r := range rules {
		itemRules = itemRules.with(r.items())
		if r.UniqueItems {
			seen = newItemSet()
		}
	}
	w.out = append(w.out, '[')
	length := 0
	for item := range value.Values() {
		if w.stopped() {
			return
		}
		w.enter(pathStep{index: length, isItem: true})
		w.out = rawjson.AppendComma(w.out)
		start := len(w.out)
		w.value(itemRules, item)
		written := len(w.out) > start
		if seen != nil && written && !seen.add(w.out, start) {
			w.fail(wrongValue, func() string { return "repeats an earlier item" })
		}
		w.leave()
		length++
	}
	w.out = append(w.out, ']')
	for _, r := range rules {
		w.count(r, schema.Array, length, "items")
	}
}

// itemSet remembers the items of a list by their place in the output, so that it needs no copy of them.
type itemSet struct {
	seed   maphash.Seed
	starts map[uint64]int // by the hash of the item
}

func newItemSet() *itemSet { return &itemSet{seed: maphash.MakeSeed(), starts: map[uint64]int{}} }

// add adds the item that out has from start on, and reports whether it is new.
func (s *itemSet) add(out []byte, start int) bool {
	item := out[start:]
	hash := maphash.Bytes(s.seed, item)
	if earlier, found := s.starts[hash]; found {
		return !bytes.HasPrefix(out[earlier:], item)
	}
	s.starts[hash] = start
	return true
}

// readBack returns the value that a client may have turned into this string.
func readBack(value gjson.Result) (gjson.Result, bool) {
	if value.Type != gjson.String {
		return value, false
	}
	if _, depth := rawjson.Survey(value.Str); depth > maxDepth || !gjson.Valid(value.Str) {
		return value, false
	}
	inner := gjson.Parse(strings.TrimSpace(value.Str))
	// The text is shorter than the string that spelled it, so no value in it shares an index with one outside.
	inner.Index = value.Index + 1
	return inner, inner.Type != gjson.String
}

// isNull reports whether a value is null, or is the string "null" where no string is wanted.
func isNull(rules ruleSet, value gjson.Result) bool {
	return value.Type == gjson.Null || value.Str == "null" && !rules.admitString()
}
