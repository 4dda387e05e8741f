package rawjson

import "strings"

// AnyKey is the step of a path that matches every key of an object.
const AnyKey = "*"

// SplitPath returns the steps of a dotted path, which may be written a.0.b, a[0].b, a[].b or a[*].b.
func SplitPath(path string) []string {
	if strings.ContainsAny(path, "[]") {
		path = strings.ReplaceAll(path, "[]", "")
		path = strings.ReplaceAll(path, "[*]", "")
		path = strings.ReplaceAll(path, "[", ".")
		path = strings.ReplaceAll(path, "]", "")
		path = strings.TrimPrefix(path, ".")
	}
	return strings.Split(path, ".")
}
