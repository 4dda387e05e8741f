package fields

import (
	"context"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// walk returns what the paths under root leave of data, and marks those that match. It reads each byte of data once.
func walk(ctx context.Context, data string, root *node) (Selection, error) {
	w := walker{ctx: ctx, data: data, keptItems: map[string][]int{}}
	keepsAll := !root.wantsValue()
	if keepsAll {
		w.out.Grow(len(data))
	}
	w.value(0, nodes{root}, keepsAll)
	if ctx.Err() != nil {
		return Selection{}, context.Cause(ctx)
	}
	return Selection{Data: w.out.String(), keptItems: w.keptItems}, nil
}

// walker copies to out what the paths leave of data. Each of its methods takes the offset where a value starts,
// and returns the one where it ends. Their argument kept says that a path to keep has ended above the value.
type walker struct {
	ctx       context.Context
	data      string
	out       strings.Builder
	keptItems map[string][]int

	// path leads to the value at hand. Each step is a key or an index, as JSON.
	path []string
	// stack holds the nodes that apply at each step of path, so that a member needs no allocation.
	stack nodes
}

func (w *walker) value(start int, applying nodes, kept bool) (end int) {
	kept = kept || applying.keep()
	for _, n := range applying {
		n.matched = true
	}
	// An empty list or a null gives no reason to doubt a path through it.
	empty := strings.HasPrefix(w.data[start:], "[]") || w.data[start] == 'n'
	switch {
	case empty, kept && !applying.dropBelow():
		applying.matchAll()
	case w.ctx.Err() != nil, strings.HasPrefix(w.data[start:], "{}"):
	case w.data[start] == '[':
		return w.list(start, applying, kept)
	case w.data[start] == '{':
		return w.object(start, applying, kept)
	}
	end = rawjson.ValueEnd(w.data, start)
	w.out.WriteString(w.data[start:end])
	return end
}

// object copies an object that has members.
func (w *walker) object(start int, applying nodes, kept bool) (end int) {
	w.out.WriteByte('{')
	emptyLength := w.out.Len()
	stackLength := len(w.stack)
	for end = start; w.data[end] != '}'; {
		keyStart := end + 1 // after the brace or a comma
		keyEnd := rawjson.ValueEnd(w.data, keyStart)
		key := w.data[keyStart:keyEnd]
		valueStart := keyEnd + len(":")
		w.stack = applying.appendMember(w.stack[:stackLength], key)
		below := w.stack[stackLength:]

		if below.drop() {
			below.matchAll()
			end = rawjson.ValueEnd(w.data, valueStart)
			continue
		}
		leadsToKept := below.keepBelow() && mayHoldMore(w.data[valueStart])
		wanted := kept || below.keep() || leadsToKept
		if !wanted {
			end = rawjson.ValueEnd(w.data, valueStart)
			continue
		}
		w.separate(emptyLength)
		w.out.WriteString(w.data[keyStart:valueStart])
		end = w.child(key, valueStart, below, kept)
	}
	w.stack = w.stack[:stackLength]
	w.out.WriteByte('}')
	return end + len("}")
}

// mayHoldMore reports whether a value that starts with a byte is an object, a list or null.
func mayHoldMore(first byte) bool { return first == '{' || first == '[' || first == 'n' }

// list copies a list that has items.
func (w *walker) list(start int, applying nodes, kept bool) (end int) {
	general := applying.everyItem()
	indexed := applying.hasIndexes()
	keepsEveryItem := kept || general.keepBelow()
	var keptItems []int
	w.out.WriteByte('[')
	emptyLength := w.out.Len()
	end = start
	for index := 0; w.data[end] != ']'; index++ {
		itemStart := end + 1 // after the bracket or a comma
		step := strconv.Itoa(index)
		below := general
		if indexed {
			named := applying.item(step)
			if named.drop() {
				named.matchAll()
			}
			if named.drop() || !keepsEveryItem && !named.wantValue() {
				end = rawjson.ValueEnd(w.data, itemStart)
				continue
			}
			below = append(named, general...)
			keptItems = append(keptItems, index)
		}
		w.separate(emptyLength)
		end = w.child(step, itemStart, below, kept)
	}
	w.out.WriteByte(']')
	if indexed {
		w.keptItems[w.pathKey()] = keptItems
	}
	return end + len("]")
}

// separate writes a comma, unless the container at hand is still empty, as it was when out had emptyLength.
func (w *walker) separate(emptyLength int) {
	if w.out.Len() > emptyLength {
		w.out.WriteByte(',')
	}
}

func (w *walker) child(step string, start int, applying nodes, kept bool) (end int) {
	w.path = append(w.path, step)
	end = w.value(start, applying, kept)
	w.path = w.path[:len(w.path)-1]
	return end
}

func (w *walker) pathKey() string {
	steps := make([]string, len(w.path))
	for i, step := range w.path {
		steps[i] = rawjson.Text(gjson.Parse(step))
	}
	return pathKey(steps)
}
