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
	take func(*bench, context.Context, *product)
	// withPeers says that the peers take a turn too.
	withPeers bool
	needs     []requirement
}

// requirement is something that must be there before a group's first turn.
type requirement int

const (
	largeDocument requirement = iota
	smallDocument
	largeServer
	smallServer
	callsServer
	serverWithoutScripts
	trackerServer
)

type groups []group

const generationGroup = "generation"

func allGroups() groups {
	return groups{
		// Building the small server of calls first puts the dependencies in the build cache.
		{name: generationGroup, take: (*bench).generation, withPeers: true, needs: []requirement{largeDocument, callsServer}},
		{
			name:      "start-up",
			take:      (*bench).startUp,
			withPeers: true,
			needs:     []requirement{largeDocument, smallDocument, largeServer, smallServer},
		},
		{name: "search", take: (*bench).search, needs: []requirement{largeDocument, largeServer}},
		{name: "stdio", take: (*bench).stdioCalls, withPeers: true, needs: []requirement{callsServer}},
		{name: "http", take: (*bench).httpCalls, withPeers: true, needs: []requirement{callsServer}},
		{name: "scaling", take: (*bench).scaling, needs: []requirement{callsServer}},
		{name: "scripts", take: (*bench).scripts, needs: []requirement{callsServer, serverWithoutScripts}},
		{name: "replies", take: (*bench).replies, needs: []requirement{trackerServer}},
		{name: "signing", take: (*bench).signing, needs: []requirement{trackerServer}},
		{name: "jobs", take: (*bench).jobs, needs: []requirement{trackerServer}},
		{name: "documents", take: (*bench).documentFeatures, needs: []requirement{largeDocument, smallDocument}},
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

func (all groups) need(r requirement) bool {
	return slices.ContainsFunc(all, func(g group) bool { return slices.Contains(g.needs, r) })
}
