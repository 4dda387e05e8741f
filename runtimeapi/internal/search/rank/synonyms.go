package rank

import (
	"slices"
	"strings"
)

// related lists words that APIs of every kind use for one another: verbs, and common short forms.
// The nouns of any one field are left to the model that asks, which knows them all.
const related = `
get list fetch retrieve read show view display return
search find lookup query
create add insert new make
create save store
update edit modify change set patch rename
delete remove destroy erase drop clear purge discard
send post notify
copy duplicate clone
stop cancel abort pause end halt
start begin launch run trigger resume
subscribe follow watch
enable activate
disable deactivate
move transfer reorder
invite add
upload attach
user person member account
organization org
latest recent newest last
detail info information
setting preference option configuration config
statistic stat metric
folder directory
webhook hook
`

// synonyms maps each term to the others in its groups.
func synonyms() map[string][]string {
	all := map[string][]string{}
	for line := range strings.Lines(related) {
		var group []string
		for word := range strings.FieldsSeq(line) {
			group = append(group, stem(word))
		}
		for _, term := range group {
			for _, other := range group {
				if other != term && other != "" && !slices.Contains(all[term], other) {
					all[term] = append(all[term], other)
				}
			}
		}
	}
	return all
}
