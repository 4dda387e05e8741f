package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// jsonFormat is the JSON that most hosts read, with the points in which they differ.
type jsonFormat struct {
	// reference is the format of text that the host replaces with a variable's value, or "" if it replaces nothing.
	reference string
	// localType and remoteType are the values of an entry's member "type", or "" if it has none.
	localType, remoteType string
	// urlKey is the member that holds a remote server's URL, or "" if the file can name none.
	urlKey string
	// hasInputs says that the host asks for each needed variable, and stores the answer, as VS Code does.
	hasInputs bool
}

func (f jsonFormat) local(server localServer) string {
	var env rawjson.Object
	for _, variable := range server.needed {
		// A member that is made from empty text would be left out.
		env = append(env, rawjson.Member{Key: variable.name, Value: rawjson.Quote(f.referTo(variable))})
	}
	for _, name := range slices.Sorted(maps.Keys(server.secretFiles)) {
		env = append(env, rawjson.TextMember(name, server.secretFiles[name]))
	}
	entry := rawjson.Object{
		rawjson.TextMember("type", f.localType),
		rawjson.TextMember("command", server.command),
		{Key: "args", Value: rawjson.Strings(server.arguments)},
		{Key: "env", Value: env.String()},
	}
	return f.file(server.name, entry, server.needed)
}

func (f jsonFormat) remote(server remoteServer) (string, error) {
	if f.urlKey == "" {
		return "", Usagef("this client's settings cannot name a remote server. Leave out --http, "+
			"or add the server under Settings > Connectors, which needs %s to be reachable from the internet", server.url)
	}
	entry := rawjson.Object{rawjson.TextMember("type", f.remoteType), rawjson.TextMember(f.urlKey, server.url)}
	var headers rawjson.Object
	for _, header := range server.headers {
		value := f.referTo(header.variable)
		if header.isBearer {
			value = "Bearer " + value
		}
		headers = append(headers, rawjson.TextMember(header.name, value))
	}
	if headers != nil {
		entry = entry.With("headers", headers.String())
	}
	return f.file(server.name, entry, server.needed()), nil
}

func (f jsonFormat) variablesAdvice(names string) string {
	switch {
	case f.hasInputs:
		return ""
	case f.reference == "":
		return "In that file, fill in whichever of these variables you need: " + names + "."
	}
	return adviceToExport(names)
}

func (f jsonFormat) referTo(variable neededVariable) string {
	if f.reference == "" {
		return ""
	}
	return fmt.Sprintf(f.reference, variable.name)
}

// file returns a whole settings file that has one server.
func (f jsonFormat) file(name string, entry rawjson.Object, needed []neededVariable) string {
	servers := rawjson.Object{{Key: name, Value: entry.String()}}.String()
	root := rawjson.Object{{Key: "mcpServers", Value: servers}}
	if f.hasInputs {
		root = rawjson.Object{{Key: "inputs", Value: inputsFor(needed)}, {Key: "servers", Value: servers}}
	}
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(root.String()), "", "  ") // it is valid JSON
	return text.String() + "\n"
}

func inputsFor(needed []neededVariable) string {
	var inputs []string
	for _, variable := range needed {
		input := rawjson.Object{
			rawjson.TextMember("type", "promptString"),
			rawjson.TextMember("id", variable.name),
			rawjson.TextMember("description", variable.name+": "+variable.purpose),
			{Key: "password", Value: fmt.Sprint(!variable.isPublic)},
		}
		inputs = append(inputs, input.String())
	}
	return rawjson.Array(inputs)
}
