package runtimecopy

import (
	_ "embed"
	"path"

	"github.com/openapi2mcp/openapi2mcp/templates"
)

// license is the same as the module's own, which go:embed cannot reach from here.
//
//go:embed LICENSE
var license string

// attributes makes GitHub and GitLab fold the copy in a review.
const attributes = "# " + templates.Marker + "\n* linguist-generated gitlab-generated\n"

// Notices returns the files that tell people and review tools what the copy is.
func Notices() []File {
	origin := templates.Marker + "\n\nThis folder is a copy of part of " + Module + ",\n" +
		"with its import paths changed. It is under the licence below.\n\n"
	return []File{
		{path.Join(Folder, "LICENSE"), []byte(origin + license)},
		{path.Join(Folder, ".gitattributes"), []byte(attributes)},
	}
}
