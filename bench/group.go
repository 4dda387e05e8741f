package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// group is some measures that are taken together. --only chooses among groups.
type group struct {
	name string
	take func(*bench, context.Context, *contender)
	// The servers that must be built before the group's first turn.
	needsLarge, needsSmall, needsWithoutScripts bool
}

type groups []group

const generationGroup = "generation"

func allGroups() groups {
	return groups{
		{name: generationGroup, take: (*bench).generation, needsLarge: true},
		{name: "start-up", take: (*bench).startUp, needsLarge: true, needsSmall: true},
		{name: "search", take: (*bench).search, needsLarge: true},
		{name: "stdio", take: (*bench).stdioCalls},
		{name: "http", take: (*bench).httpCalls},
		{name: "scaling", take: (*bench).scaling},
		{name: "scripts", take: (*bench).scripts, needsWithoutScripts: true},
	}
}

// chooseGroups returns the named groups in their usual order, or all if none is named.
func chooseGroups(names []string) (groups, error) {
	all := allGroups()
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		if !slices.Contains(all.names(), name) {
			return nil, fmt.Errorf("--only %q is not one of %s", name, strings.Join(all.names(), ", "))
		}
	}
	return slices.DeleteFunc(all, func(g group) bool { return !slices.Contains(names, g.name) }), nil
}

func (all groups) names() []string {
	names := make([]string, len(all))
	for i, g := range all {
		names[i] = g.name
	}
	return names
}

func (all groups) needLarge() bool {
	return slices.ContainsFunc(all, func(g group) bool { return g.needsLarge })
}

func (all groups) needSmall() bool {
	return slices.ContainsFunc(all, func(g group) bool { return g.needsSmall })
}

func (all groups) needWithoutScripts() bool {
	return slices.ContainsFunc(all, func(g group) bool { return g.needsWithoutScripts })
}
