package catalog

// Pages is what the document shows of how a read's list is divided. Each field is empty where it shows nothing.
type Pages struct {
	Number Place // takes a page's number
	Offset Place // takes the position of a page's first item
	Size   Place // takes the most items that a page may have
	// Cursor is a member of an object that takes a token. An argument that takes one whole says so by its Paging.
	Cursor Place

	// Start is the Number of the first page, or the Offset of the first item.
	Start Start
	// DefaultSize is the size of a page when a call gives none.
	DefaultSize int

	// Items is the member of the reply that holds the list.
	Items string
	// NextLink is the member of the reply that holds the next page's URL. A reply without it is the last page.
	NextLink string
}

// Place is an argument, or one member of an argument that is an object.
type Place struct {
	Argument string // its Name
	Member   string
}

// Exists reports whether the Place names an argument.
func (p Place) Exists() bool { return p.Argument != "" }

// Start is the number from which pages or items are counted.
type Start string

// The starts.
const (
	FromZero Start = "0"
	FromOne  Start = "1"
)

// LinkLimits keeps a link to a next page from leading to an operation that the catalog does not have.
type LinkLimits struct {
	// OwnPathOnly says that some of the document's operations are left out, so that any other path could be theirs.
	OwnPathOnly bool
	// Selectors are the query keys that tell operations of one path apart, as comp does in /bins?comp=stats.
	Selectors []string
}
