package tree

import (
	"math/rand/v2"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

func TestTheMeterNeverCountsTooFewNodes(t *testing.T) {
	pieces := []string{"a", `"a"`, "- ", "? ", "?", ":", ": ", ",", "[", "]", "{", "}", "\n", "\r", " ", "&a ", "*a", "!t "}
	random := rand.New(rand.NewPCG(1, 2))
	valid := 0
	for range 10_000 {
		var unit string
		for range 1 + random.IntN(5) {
			unit += pieces[random.IntN(len(pieces))]
		}
		// Repetition turns a small shortfall into one that the constant terms cannot hide.
		repeated := strings.Repeat(unit, 4)
		text := []string{repeated, "[" + repeated + "]", "{" + repeated + "}"}[random.IntN(3)]
		most, made, err := meterYAML(text)
		if err != nil {
			continue
		}
		valid++
		if most < made {
			t.Fatalf("%q has %d nodes, but the estimate is %d", text, made, most)
		}
	}
	if valid < 300 {
		t.Errorf("only %d of the texts were YAML", valid)
	}
}

func TestTheMeterCountsCommasOnlyInBrackets(t *testing.T) {
	commas := strings.Repeat("a, ", 5000)
	for _, c := range []struct {
		name, text  string
		least, most int
	}{
		{"punctuation in values", "url: https://example.com/a-b#c\ntime: 10:30\nref: '#/a'\ntags:\n  - read-only\n", 10, 10},
		{"prose", "text: " + commas, 3, 3},
		{"prose after a list", "tags: []\ninfo:\n  text: " + commas, 7, 1000},
		{"a list after prose", "text: " + commas + "\ntags: [" + commas + "]", 5005, 11_000},
		{"a mapping that is still open after a list", "{a: [], " + commas + "}", 10_003, 11_000},
	} {
		if counted, _, err := meterYAML(c.text); err != nil || counted < c.least || counted > c.most {
			t.Errorf("%s: counted %d nodes (%v), want %d to %d", c.name, counted, err, c.least, c.most)
		}
	}
}

// meterYAML returns how many nodes the meter counted in text, and how many the parser made.
func meterYAML(text string) (counted, made int, err error) {
	meter := newYAMLMeter([]byte(text))
	loader, err := yaml.NewLoader(meter, yaml.WithV3Defaults(), yaml.WithPlugin(meter))
	if err != nil {
		return 0, 0, err
	}
	var document yaml.Node
	if err := loader.Load(&document); err != nil {
		return 0, 0, err
	}
	_, _ = meter.Read(nil) // settles the last read
	return meter.nodes, countNodes(document.Content[0]), nil
}

func countNodes(n *yaml.Node) int {
	nodes := 1
	for _, child := range n.Content {
		nodes += countNodes(child)
	}
	return nodes
}
