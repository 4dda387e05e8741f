package feature

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// items is the JSON of the items that are still to come, each followed by a comma.
type items string

func itemsOf(list string) items { return items(list[1:len(list)-1] + ",") }

// after returns the items that are left after those in a result, which must be the first ones.
func (want items) after(result Result) (items, error) {
	list := gjson.Get(result.Data, "items")
	if !list.IsArray() {
		return "", fmt.Errorf("the data has no items: %.200s", result.Data)
	}
	rest, areFirst := strings.CutPrefix(string(want), string(itemsOf(list.Raw)))
	if !areFirst {
		return "", fmt.Errorf("the items are wrong: %.200s", list.Raw)
	}
	return items(rest), nil
}

// checkStart passes a result that has all the items, or has the first ones and holds the rest.
func (want items) checkStart(result Result) error {
	rest, err := want.after(result)
	if rest != "" && result.Held == "" {
		return errors.New("items are missing, and the reply is not held")
	}
	return err
}
