package request

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// withMembers returns an argument's value, which may be "", with the members that the server fixes.
// It refuses a value that gives one of those. A hidden member is refused only if the call gives the value.
func withMembers(argument *catalog.Argument, value string, givenByCall bool) (string, error) {
	if argument.In == catalog.WholeBody && strings.HasPrefix(value, `"`) {
		return "", errors.New("cannot be text, as the server sets some of its fields")
	}
	for _, member := range argument.Members {
		// Outside a body null cannot be written, so there it means what it does for a parameter: never sent.
		if member.Fixed == "null" && !argument.InBody() {
			member.Fixed = ""
		}
		if member.Fixed == "" && !givenByCall {
			continue
		}
		var err error
		if value, err = withMember(value, member); err != nil {
			return "", err
		}
	}
	return value, nil
}

// withMember applies one member, whose Path starts at value.
func withMember(value string, member catalog.Member) (string, error) {
	parsed := gjson.Parse(value)
	step := member.Path[0]
	// A form writes a list and a map alike, as lines[0][sku], so an API may read either as the other.
	isOtherContainer := step == catalog.EachItem && parsed.IsObject() || step == rawjson.AnyKey && parsed.IsArray()
	if isOtherContainer {
		if err := refuseInEntries(parsed, member); err != nil {
			return "", err
		}
	}
	switch {
	case value == "" && member.IsAlwaysSent():
		return inObject(nil, member)
	case parsed.IsArray() && !member.IsAlwaysSent():
		return inItems(parsed, member)
	case step == catalog.EachItem && parsed.IsObject():
		return withMember(value, below(member))
	case parsed.IsObject():
		return inObject(rawjson.ParseObject(value), member)
	case member.IsAlwaysSent(), holdsJSON(parsed):
		return "", fmt.Errorf("the value around %q must be an object, as the server sets that field", member.Path[len(member.Path)-1])
	}
	return value, nil
}

// refuseInEntries returns an error if the member is given in a list or a map whose entries are taken for the first step of its Path.
func refuseInEntries(container gjson.Result, member catalog.Member) error {
	var entries rawjson.Object
	for key, entry := range container.All() {
		entries = append(entries, rawjson.Member{Key: key.String(), Value: entry.Raw})
	}
	_, err := inObject(entries, catalog.Member{Path: append([]string{rawjson.AnyKey}, member.Path[1:]...)})
	return err
}

// holdsJSON reports whether a value is text that an API might read as an object or a list.
func holdsJSON(value gjson.Result) bool {
	return strings.IndexAny(strings.TrimSpace(value.Str), "{[") == 0
}

func below(member catalog.Member) catalog.Member {
	member.Path = member.Path[1:]
	return member
}

func inItems(list gjson.Result, member catalog.Member) (string, error) {
	var items []string
	for item := range list.Values() {
		forItem := member
		if member.Path[0] == catalog.EachItem && !item.IsArray() {
			forItem = below(member)
		}
		changed, err := withMember(item.Raw, forItem)
		if err != nil {
			return "", err
		}
		items = append(items, changed)
	}
	return rawjson.Array(items), nil
}

func inObject(object rawjson.Object, member catalog.Member) (string, error) {
	key := member.Path[0]
	isLast := len(member.Path) == 1
	if key != rawjson.AnyKey && object.Get(key) == "" {
		object = append(object, rawjson.Member{Key: key}) // it is written only if it gets a value
	}
	for i, given := range object {
		isOnPath := given.Key == key || key == rawjson.AnyKey
		var err error
		switch {
		case key == rawjson.AnyKey && strings.ContainsAny(given.Key, "[]"):
			err = fmt.Errorf("the key %q cannot have brackets, as it could then name a field that the server sets", given.Key)
		case !isOnPath && isBlankKey(given.Key):
			err = errBlankKey
		case isOnPath && !isLast:
			object[i].Value, err = withMember(given.Value, below(member))
		case isOnPath && given.Value == "":
			object[i].Value = member.Fixed
		case isOnPath, spellsMember(given.Key, key):
			err = fmt.Errorf("%q is set by the server and cannot be given", given.Key)
		}
		if err != nil {
			return "", err
		}
	}
	return object.String(), nil
}

// spellsMember reports whether a server might read a key as the member of that name, or as something inside it.
func spellsMember(key, name string) bool {
	key = strings.TrimLeft(key, "[] ")
	if len(key) > len(name) && strings.IndexByte("[].@", key[len(name)]) >= 0 {
		key = key[:len(name)]
	}
	return strings.EqualFold(key, name)
}

// memberKeys returns the keys by which a query, a cookie or a form could give an argument's fixed or hidden members.
func memberKeys(argument *catalog.Argument) keySet {
	encoding := argument.Encoding
	isOneValue := encoding.MediaType != "" || encoding.Style != "" && encoding.Style != catalog.DeepObject && !encoding.Explode
	var keys keySet
	for _, member := range argument.Members {
		end := slices.IndexFunc(member.Path, func(step string) bool { return step == catalog.EachItem || step == rawjson.AnyKey })
		path := member.Path
		if end >= 0 {
			path = path[:end]
		}
		if isOneValue || len(path) == 0 {
			keys = append(keys, argument.WireName())
			continue
		}
		keys = append(keys, argument.WireName()+"["+strings.Join(path, "][")+"]", argument.WireName()+"."+strings.Join(path, "."))
		if encoding.Style != catalog.DeepObject {
			keys = append(keys, path[0])
		}
	}
	return keys
}

// memberKeysOfOthers returns the memberKeys of each argument in a location but one, which may be nil.
func (b *Builder) memberKeysOfOthers(except *catalog.Argument, in catalog.Location) keySet {
	var keys keySet
	for i := range b.Operation.Arguments {
		if argument := &b.Operation.Arguments[i]; argument != except && argument.In == in {
			keys = append(keys, memberKeys(argument)...)
		}
	}
	return keys
}

// checkSpreadFields refuses a field of a form whose members would be written under keys that only the server may set.
func (b *Builder) checkSpreadFields(body *catalog.Body, fields rawjson.Object) error {
	for i := range b.Operation.Arguments {
		argument := &b.Operation.Arguments[i]
		spreads := body.Part(argument.WireName()).Encoding.SpreadsMembers()
		if argument.In != catalog.Field || argument.Fixed != "" || !spreads {
			continue
		}
		reserved := append(b.reservedKeys(catalog.Field), b.memberKeysOfOthers(argument, catalog.Field)...)
		for key := range gjson.Parse(fields.Get(argument.WireName())).All() {
			if err := reserved.refuse(key.Str); err != nil {
				return fmt.Errorf("%s: %w", argument.Name, err)
			}
		}
	}
	return nil
}
