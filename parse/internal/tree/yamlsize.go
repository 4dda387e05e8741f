package tree

import (
	"bytes"
	"errors"
	"fmt"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// yamlMeter is the YAML parser's input. It stops the parser before it has made more than MaxYAMLNodes nodes.
//
// The parser does not say how many it has made. But every node except the root follows an indicator, so the meter counts
// those, even inside strings. Prose is full of commas and brackets, which are indicators only within [] and {}.
// So they count only where the parser, which tells the meter of each collection that it opens, may be in one of those.
type yamlMeter struct {
	input *bytes.Reader
	nodes int // at least as many as the parser makes from what it has read

	unsettled int  // the flowNodes of the last read
	inFlow    bool // whether the last collection to open was in brackets
	sawFlow   bool // whether inFlow has been true since the last read
}

var errTooManyYAMLNodes = errors.New("too many nodes")

func newYAMLMeter(content []byte) *yamlMeter {
	m := &yamlMeter{input: bytes.NewReader(content), nodes: 1 + blockNodes(content)}
	// No prose has this many commas, so the parser need not start.
	if flow := flowNodes(content); flow > 2*MaxYAMLNodes {
		m.nodes += flow
	}
	return m
}

func (m *yamlMeter) exceeded() bool { return m.nodes > MaxYAMLNodes }

// Read implements io.Reader. The parser asks for a few hundred bytes, when it has used up the last ones.
func (m *yamlMeter) Read(p []byte) (int, error) {
	if m.sawFlow {
		m.nodes += m.unsettled
	}
	if m.exceeded() {
		return 0, errTooManyYAMLNodes
	}
	n, err := m.input.Read(p)
	m.unsettled = flowNodes(p[:n])
	m.sawFlow = m.inFlow
	return n, err
}

// CheckDepth implements yaml.LoaderLimitsPlugin. A block collection cannot open inside brackets.
func (m *yamlMeter) CheckDepth(depth int, opened *yaml.DepthContext) error {
	m.inFlow = opened.Kind == yaml.DepthKindFlow
	m.sawFlow = m.sawFlow || m.inFlow
	if depth > MaxDepth+1 {
		return fmt.Errorf(tooDeepFormat, MaxDepth)
	}
	return nil
}

// CheckAlias implements yaml.LoaderLimitsPlugin. The parser expands no alias; yamlBuilder does, and counts them.
func (*yamlMeter) CheckAlias(int, int) error { return nil }

// flowNodes returns the most nodes that the commas and brackets of text can start. In {a, b}, each starts a key and a value.
func flowNodes(text []byte) int {
	return bytes.Count(text, []byte("[")) + 2*bytes.Count(text, []byte("{")) + 2*bytes.Count(text, []byte(","))
}

// blockNodes returns the most nodes that the other indicators of content can start.
// An anchor or a comment counts as a node, as it takes as much memory.
func blockNodes(content []byte) (nodes int) {
	for i, c := range content {
		switch c {
		case ':':
			if !isWordByte(content, i-1) || !isWordByte(content, i+1) {
				nodes += 2
			}
		case '?':
			nodes += 2
		case '-':
			if isBlank(content, i+1) {
				nodes++
			}
		case '#', '&':
			if !isWordByte(content, i-1) && !isQuote(content, i-1) {
				nodes++
			}
		}
	}
	return nodes
}

// isWordByte reports whether content has a letter, a digit or a slash at an index, as around the colon of a URL or a time.
func isWordByte(content []byte, index int) bool {
	if isBlank(content, index) {
		return false
	}
	c := rune(content[index])
	return c == '/' || unicode.IsLetter(c) || unicode.IsDigit(c)
}

// isQuote reports whether content has a quotation mark at an index, as before the # of a reference.
func isQuote(content []byte, index int) bool {
	return index >= 0 && (content[index] == '"' || content[index] == '\'')
}

// isBlank reports whether content has white space, or nothing, at an index.
func isBlank(content []byte, index int) bool {
	return index < 0 || index >= len(content) || content[index] <= ' '
}
