//go:build e2e

package manual

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// withoutLogs removes the server's log lines and the go command's progress, which the manual does not show.
func withoutLogs(output string) string {
	return regexp.MustCompile(`(?m)^(\{"time":|go: ).*\n`).ReplaceAllString(output, "")
}

// compare returns an error unless text is what the manual shows, where white space does not count and … stands for any text.
func compare(shown, text string) error {
	withoutSpace := func(s string) string { return strings.Join(strings.Fields(s), "") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(withoutSpace(shown)), "…", ".*")
	if !regexp.MustCompile("^" + pattern + "$").MatchString(withoutSpace(text)) {
		return fmt.Errorf("the manual shows\n%s\nbut the text is\n%.6000s", shown, text)
	}
	return nil
}

// findElement returns an error unless a JSON list has an object with all the members of the object that is shown.
func findElement(shown, list string) error {
	var wanted map[string]any
	if err := json.Unmarshal([]byte(shown), &wanted); err != nil {
		return err
	}
	var elements []map[string]any
	if err := json.Unmarshal([]byte(list), &elements); err != nil {
		return err
	}
	hasMembers := func(element map[string]any) bool {
		for name, value := range wanted {
			if !reflect.DeepEqual(element[name], value) {
				return false
			}
		}
		return true
	}
	if !slices.ContainsFunc(elements, hasMembers) {
		return fmt.Errorf("the manual shows\n%s\nwhich is not in\n%s", shown, list)
	}
	return nil
}
