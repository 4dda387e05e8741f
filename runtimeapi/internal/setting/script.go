package setting

import (
	"context"
	"strings"
)

// Script names the settings of one run of a script, for advice. A model gives them to a tool, and a person to the run command.
type Script struct{ byCommand bool }

type scriptKey struct{}

// FromRunCommand returns a context in which advice on a script names the flags of the run command.
func FromRunCommand(ctx context.Context) context.Context {
	return context.WithValue(ctx, scriptKey{}, Script{byCommand: true})
}

// ScriptIn returns the names that are known to whoever runs a script in ctx.
func ScriptIn(ctx context.Context) Script {
	names, _ := ctx.Value(scriptKey{}).(Script)
	return names
}

// Argument names an argument of the script tools, such as at_most.
func (s Script) Argument(name string) string {
	if s.byCommand {
		return "--" + strings.ReplaceAll(name, "_", "-")
	}
	return name
}

// Consent names what lets irreversible calls be sent where nobody is asked.
func (s Script) Consent() string {
	if s.byCommand {
		return "--yes or --at-most"
	}
	return "at_most"
}

// Allowing names what lets a script have an effect. tool is the one for that effect.
func (s Script) Allowing(effect, tool string) string {
	if s.byCommand {
		return "--allow " + effect
	}
	return tool
}
