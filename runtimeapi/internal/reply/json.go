package reply

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// MaxDepth is the deepest JSON that is passed on as such: clients' parsers give up not far below it.
const MaxDepth = 500

// jsonOrString returns text as compact JSON if it is that, and else as a string.
func jsonOrString(text string, scalars bool) string {
	if compact, valid := compactJSON(text, scalars); valid {
		return compact
	}
	return quote(text)
}

// compactJSON returns text without white space, if it is JSON. A lone number or string counts only if scalars is set.
func compactJSON(text string, scalars bool) (compact string, valid bool) {
	spaced, depth := rawjson.Survey(text)
	if depth > MaxDepth || depth == 0 && !scalars {
		return "", false
	}
	switch {
	case gjson.Valid(text):
		if spaced {
			text = string(pretty.UglyInPlace([]byte(text)))
		}
	case strings.Contains(text, secret.Mask):
		mended := quoteMaskedNumbers(text)
		if !gjson.ValidBytes(mended) {
			return "", false
		}
		text = string(pretty.UglyInPlace(mended))
	default:
		return "", false
	}
	return rawjson.MendSurrogates(text), true
}

// quoteMaskedNumbers makes a string of each number in JSON that was masked, wholly or in part.
func quoteMaskedNumbers(text string) []byte {
	out := make([]byte, 0, len(text)+2*strings.Count(text, secret.Mask)+1)
	for text != "" {
		token := firstToken(text)
		text = text[len(token):]
		if token[0] != '"' && isMaskedNumber(token) {
			out = rawjson.AppendQuote(out, token)
		} else {
			out = append(out, token...)
		}
	}
	return out
}

// firstToken returns the string, the literal or the one other byte with which text starts.
func firstToken(text string) string {
	if text[0] == '"' {
		return text[:rawjson.StringEnd(text, 0)]
	}
	end := strings.IndexAny(text, "\"{}[],: \t\r\n")
	if end < 0 {
		return text
	}
	return text[:max(end, 1)]
}

func isMaskedNumber(token string) bool {
	if !strings.Contains(token, secret.Mask) {
		return false
	}
	rest := strings.ReplaceAll(token, secret.Mask, "")
	return strings.Trim(rest, "0123456789+-.eE") == ""
}

// endsMidValue reports whether text is the start of a JSON object or array, and has no fault but that it stops.
func endsMidValue(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}
	start := quoteMaskedNumbers(text)
	if json.Valid(start) {
		return false
	}
	// A zero byte is a fault anywhere in JSON, so the first fault lies there only if there is none before it.
	var fault *json.SyntaxError
	err := json.Unmarshal(append(start, 0), new(struct{}))
	return errors.As(err, &fault) && fault.Offset > int64(len(start))
}

// quote returns text as a JSON string. It escapes a piece at a time, so that a long text is copied only once.
func quote(text string) string {
	const pieceLength = 16 << 10
	if len(text) <= pieceLength {
		return rawjson.Quote(text)
	}
	var quoted strings.Builder
	quoted.Grow(len(text) + len(text)/4)
	quoted.WriteByte('"')
	var piece []byte
	for text != "" {
		end := min(pieceLength, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		piece = rawjson.AppendQuote(piece[:0], text[:end])
		quoted.Write(piece[1 : len(piece)-1])
		text = text[end:]
	}
	quoted.WriteByte('"')
	return quoted.String()
}
