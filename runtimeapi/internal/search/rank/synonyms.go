package rank

import (
	"slices"
	"strings"
)

// related lists everyday words that APIs and people use for one another.
const related = `
get list fetch retrieve read show view display return
search find lookup query
create add insert new make
update edit modify change set patch rename
delete remove destroy erase drop clear purge discard
send post message tell notify write
copy duplicate clone fork
stop cancel abort pause end halt
start begin launch run trigger resume
subscribe follow watch
enable activate
disable deactivate
move transfer reorder
invite add
upload attach attachment file
user person people member account profile someone everyone
comment reply note remark
image picture photo poster avatar icon logo cover
video clip trailer
movie film
song track
artist band singer
repository repo project
organization org company
issue bug ticket
pr pull
channel conversation room chat
group team
tag label
category genre kind type
rating score vote review
popular trending top best
latest recent newest last
upcoming next future
similar related recommendation recommend suggest
favorite like save bookmark star
history recent past
who credit cast crew actor director direct author contributor
who people member
detail info information summary
setting preference option configuration config
statistic stat metric analytics
price cost
customer client buyer
invoice bill
event meeting appointment
folder directory
permission access role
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
