package script

import (
	"encoding/base64"
	"errors"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// These are the web's btoa and atob, in which each character of a string stands for one byte.
// The prelude passes each exactly one string.

func encodeBase64(arguments []any) (any, error) {
	bytes, err := charmap.ISO8859_1.NewEncoder().String(arguments[0].(string))
	if err != nil {
		return nil, errors.New("btoa takes only Latin-1; for UTF-8, write btoa(unescape(encodeURIComponent(text)))")
	}
	return base64.StdEncoding.EncodeToString([]byte(bytes)), nil
}

func decodeBase64(arguments []any) (any, error) {
	bytes, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(arguments[0].(string), "=\r\n"))
	if err != nil {
		return nil, errors.New("atob was given text that is not base64")
	}
	return charmap.ISO8859_1.NewDecoder().String(string(bytes))
}
