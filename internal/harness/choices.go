package harness

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// Choices reads a fuzzer's bytes as a series of choices, so that every input gives valid JSON, and paths that often lead into it.
type Choices struct {
	Bytes []byte
	// Keys are those that objects may have.
	Keys []string
	// RepeatsKeys lets one object have a key twice.
	RepeatsKeys bool

	texts int
}

// AddChoices gives a fuzz target the same seeds for a Choices in every run.
func AddChoices(f *testing.F, seeds int) {
	random := rand.NewChaCha8([32]byte{})
	for range seeds {
		seed := make([]byte, 100)
		_, _ = random.Read(seed) // it never fails
		f.Add(seed)
	}
}

// Below returns a number from 0 to limit-1. Once the bytes are used up, it is 0.
func (c *Choices) Below(limit int) int {
	if len(c.Bytes) == 0 {
		return 0
	}
	choice := int(c.Bytes[0]) % limit
	c.Bytes = c.Bytes[1:]
	return choice
}

// OneOf returns one of the options.
func (c *Choices) OneOf(options ...string) string { return options[c.Below(len(options))] }

// Value returns compact JSON that nests at most depth deep. Each string in it is different: "v1;", "v2;" and so on.
func (c *Choices) Value(depth int) string {
	switch choice := c.Below(8); {
	case choice == 1:
		return c.OneOf("null", "true", "-1.50")
	case choice == 0 || depth == 0:
		c.texts++
		return fmt.Sprintf(`"v%d;"`, c.texts)
	case choice <= 3:
		items := make([]string, c.Below(4))
		for i := range items {
			items[i] = c.Value(depth - 1)
		}
		return rawjson.Array(items)
	}
	return c.Object(depth)
}

// Object is Value for an object. Some of its keys are spelled with an escape.
func (c *Choices) Object(depth int) string {
	var keys, members []string
	for range c.Below(5) {
		key := c.OneOf(c.Keys...)
		if slices.Contains(keys, key) && !c.RepeatsKeys {
			continue
		}
		keys = append(keys, key)
		spelled := rawjson.Quote(key)
		if c.Below(8) == 1 {
			spelled = strings.NewReplacer("a", `\u0061`, "b", `\u0062`).Replace(spelled)
		}
		members = append(members, spelled+":"+c.Value(depth-1))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// Path returns one to three of the steps, and one of the ways to write them, such as a.0.b, a[0].b or a[].b.
func (c *Choices) Path(from ...string) (steps []string, written string) {
	for i := range 1 + c.Below(3) {
		step := c.OneOf(from...)
		steps = append(steps, step)
		switch {
		case i == 0:
			written = step
		case rawjson.IsDigits(step):
			written += c.OneOf("."+step, "["+step+"]")
		default:
			written += c.OneOf(".", ".", "[].", "[*].") + step
		}
	}
	return steps, written
}

// Decode returns JSON as encoding/json reads it.
func Decode(t testing.TB, text string) (value any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.1500s", err, text)
	}
	return value
}

// Place is where a value lies in decoded JSON: a string for each key on the way, and an int for each index.
type Place []any

// IsAt reports whether a path names the place. It is the plain statement of what a path means, by which the fast code is judged.
// A path passes through lists, * is any key, and a key may hold dots. At a list a number names an item,
// and if numbersAreKeys, it also names a key in each item.
func (p Place) IsAt(path []string, numbersAreKeys bool) bool {
	if len(p) == 0 || len(path) == 0 {
		return len(p) == len(path)
	}
	if index, isIndex := p[0].(int); isIndex {
		namesItem := path[0] == strconv.Itoa(index) && p[1:].IsAt(path[1:], numbersAreKeys)
		passes := numbersAreKeys || !rawjson.IsDigits(path[0])
		return namesItem || passes && p[1:].IsAt(path, numbersAreKeys)
	}
	spelled := strings.Split(p[0].(string), ".")
	namesKey := len(path) >= len(spelled) && slices.Equal(path[:len(spelled)], spelled)
	return namesKey && p[1:].IsAt(path[len(spelled):], numbersAreKeys) || path[0] == "*" && p[1:].IsAt(path[1:], numbersAreKeys)
}

// Prune returns a copy of decoded JSON with only the members and items that keep accepts. It does not look inside the others.
func Prune(value any, keep func(Place, any) bool) any { return prune(value, nil, keep) }

func prune(value any, at Place, keep func(Place, any) bool) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, member := range value {
			if below := append(slices.Clip(at), key); keep(below, member) {
				kept[key] = prune(member, below, keep)
			}
		}
		return kept
	case []any:
		kept := []any{}
		for index, item := range value {
			if below := append(slices.Clip(at), index); keep(below, item) {
				kept = append(kept, prune(item, below, keep))
			}
		}
		return kept
	}
	return value
}

// Edit returns a token in which inserted replaces some bytes, as valid UTF-8. Any place and count will do.
func Edit(token string, at, removed uint16, inserted string) string {
	start := int(at) % (len(token) + 1)
	end := min(start+int(removed), len(token))
	return strings.ToValidUTF8(token[:start]+inserted+token[end:], "?")
}
