package paging

import (
	"cmp"
	"context"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// step is what counting finds: whether a page follows, and the number or offset that would get it.
type step struct {
	outcome Outcome
	// position is 0 if it is not known.
	position int64
	// facts are what the next page must be told, and needsSize says that it must be told the size of this one.
	facts     facts
	needsSize bool
}

// fromCounts works the next page out from a page number or an offset, and a total, a page count or a flag.
func (c *Call) fromCounts(ctx context.Context, found *signs, flag Outcome) Next {
	pages := c.pages()
	place := cmp.Or(pages.Number, pages.Offset)
	if flag == NoSign && !c.AllPages && !found.hasCounts() {
		return Next{}
	}
	var s step
	switch items := found.list(); {
	case c.guessed() && c.hasNothingNew(found):
		return Next{Outcome: PastTheEnd}
	case c.repeatsPrevious(found):
		return Next{Outcome: More} // the API promised a further page, and does not go to it
	case pages.Number.Exists():
		s = c.byNumber(found, flag)
	case pages.Offset.Exists():
		s = c.byOffset(found, flag)
	default:
		if total, known := found.total(items.length); known && total > items.length && !items.uncertain {
			return Next{Outcome: More}
		}
		return Next{Outcome: flag}
	}

	if s.outcome == NoSign && c.AllPages {
		s.outcome = c.guessOutcome(found)
		s.facts |= gaveNoSign
	}
	if s.outcome != More || s.position == 0 {
		return Next{Outcome: s.outcome}
	}
	next := c.checked(ctx, with(c.arguments(), place, c.typed(place, strconv.FormatInt(s.position, 10))))
	needsMark := s.facts != 0 || s.needsSize
	if items := found.list(); needsMark && next.Arguments != nil && items.length > 0 {
		this := previousPage{size: max(c.previous.size, items.length), digest: items.digest(), facts: s.facts}
		next.Arguments = c.withMark(next.Arguments, this.mark())
		if this.facts.has(gaveNoSign) && c.valueAt(place) == "" {
			c.FirstPages.remember(this.digest, items)
		}
	}
	return next
}

// pagesByPosition reports whether the call chooses its page by a number or an offset, so that a model can ask for the one after it.
func (c *Call) pagesByPosition() bool {
	pages := c.pages()
	return cmp.Or(pages.Number, pages.Offset).Exists() && !c.givesCursor()
}

// isFull reports whether a page has just as many items as the call or the document says that it holds.
func (c *Call) isFull(found *signs) bool {
	size := c.statedSize()
	return size > 0 && found.list().length == size
}

// hasNothingNew reports whether a page is empty, or has only items that the page before it had.
func (c *Call) hasNothingNew(found *signs) bool {
	items := found.list()
	return items.length == 0 || c.repeatsPrevious(found) || c.FirstPages.includes(c.previous.digest, items)
}

// guessOutcome goes on until a page is empty or short. A page that is only shorter than the call asked for is not short,
// as APIs lower a size to their own limit without a word.
func (c *Call) guessOutcome(found *signs) Outcome {
	items := found.list()
	defaultSize := int64(c.pages().DefaultSize)
	fullSize := cmp.Or(c.previous.size, min(defaultSize, cmp.Or(c.askedSize(), defaultSize)))
	switch {
	case !items.found:
		return Unsure
	case items.length == 0, items.length < fullSize && !items.uncertain:
		return Last
	}
	return More
}

func (c *Call) repeatsPrevious(found *signs) bool {
	return c.previous.size > 0 && found.list().digest() == c.previous.digest
}

// secondPage is for when page 1 turns out to be the page that a call with no number got.
func (c *Call) secondPage(ctx context.Context) Next {
	place := c.pages().Number
	next := c.checked(ctx, with(c.arguments(), place, c.typed(place, "2")))
	if next.Arguments == nil {
		return Next{Outcome: More}
	}
	previous := c.previous
	previous.facts &^= hadNoNumber
	return Next{Outcome: Repeated, Arguments: c.withMark(next.Arguments, previous.mark())}
}

func (c *Call) given(place catalog.Place) (int64, bool) {
	return wholeNumber(gjson.Parse(c.valueAt(place)))
}

// askedSize returns the size of a page that the call asks for, or 0.
func (c *Call) askedSize() int64 {
	if size, isGiven := c.given(c.pages().Size); isGiven {
		return size
	}
	return 0
}

// statedSize returns the size of a page by the call or the document, or 0.
func (c *Call) statedSize() int64 { return cmp.Or(c.askedSize(), int64(c.pages().DefaultSize)) }

// total returns the number of items in all pages, if the reply gives it. Some APIs give the length of the page under
// that name. So where the two are equal, it is not believed of a later page, nor of a full one.
func (c *Call) total(found *signs, isFirst bool) (int64, bool) {
	length := found.list().length
	total, known := found.total(length)
	isDoubted := !isFirst || c.isFull(found)
	mayCountPage := total == length && length > 0 && isDoubted
	return total, known && !mayCountPage
}

// gotWholeList reports whether the API ignored the size that was asked for, and gave all that it has.
// Its link may still go by that size, and would then repeat items.
func (c *Call) gotWholeList(page Page) bool {
	total, known := wholeNumber(textValue(page.Header.Get("X-Total-Count")))
	asked := c.askedSize()
	isOverAsked := known && asked > 0 && total > asked
	return isOverAsked && readSigns(page, c.pages(), true).list().length == total
}

func nameOf(place catalog.Place) string { return wording.Letters(cmp.Or(place.Member, place.Argument)) }

// numbering is where a page stands among pages that have numbers.
type numbering struct {
	current, first int64
	facts          facts
}

// numbering finds the page's number. Where that of the first page is not known, it is taken for 1,
// which costs at worst one empty page at the end.
func (c *Call) numbering(found *signs) numbering {
	pages := c.pages()
	given, isGiven := c.given(pages.Number)
	echoed, isEchoed := found.number(pageNames()...)
	if !isEchoed && !isGiven && pages.Start == "" {
		echoed, isEchoed = found.number("number")
	}
	switch {
	case given == 0 && isEchoed && echoed == 1: // some APIs read 0 as "not given"
		return numbering{current: 1, first: 1}
	case pages.Start == catalog.FromZero:
		return numbering{current: given}
	case c.previous.facts.has(countsFromZero), given == 0 && isEchoed && echoed == 0:
		return numbering{current: given, facts: countsFromZero}
	case given > 0, pages.Start == catalog.FromOne:
		return numbering{current: max(given, 1), first: 1}
	}
	return numbering{facts: hadNoNumber}
}

func (c *Call) byNumber(found *signs, flag Outcome) step {
	items := found.list()
	page := c.numbering(found)
	s := step{outcome: flag, facts: page.facts}
	if flag != NoSign {
		s.facts &^= countsFromZero // it serves only to find the end
	}
	echoed, isEchoed := found.number(pageNames()...)
	isIgnored := isEchoed && echoed < page.current-1
	cannotCompare := page.facts.has(hadNoNumber) && items.length == 0
	if !isIgnored && !cannotCompare {
		s.position = page.current + 1
	}
	if flag != NoSign {
		return s
	}

	before := page.current - page.first
	if pageCount, known := found.number(pageCountNames()...); known {
		s.outcome = moreIf(before+1 < pageCount)
	} else if total, known := c.total(found, before == 0); known && !items.uncertain {
		s.outcome, s.needsSize = c.byTotal(found, before, total)
	}
	return s
}

// byTotal judges a page that has some pages before it. It also reports whether the next must be told this one's size.
func (c *Call) byTotal(found *signs, before, total int64) (outcome Outcome, needsSize bool) {
	length := found.list().length
	echoedSize, _ := found.number("perpage", "pagesize", "limit", "pagelen", "itemsperpage")
	statedSize := cmp.Or(echoedSize, c.statedSize())
	size := max(length, cmp.Or(c.previous.size, statedSize))
	switch {
	case length == 0:
		return Last, false
	case before*size+length == total, (before+1)*length >= total:
		return Last, false
	}
	nextIsShort := total < (before+2)*length
	return More, length != statedSize && (statedSize > 0 || nextIsShort)
}

func (c *Call) byOffset(found *signs, flag Outcome) step {
	pages := c.pages()
	items := found.list()
	current, isGiven := c.given(pages.Offset)
	echoed, isEchoed := found.number(nameOf(pages.Offset), "offset")
	first := int64(0)
	echoesOne := !isGiven && isEchoed && echoed == 1 && items.length != 1
	if pages.Start == catalog.FromOne || pages.Start == "" && echoesOne {
		first = 1
	}
	current = max(current, first)

	s := step{outcome: flag}
	switch {
	case isEchoed && echoed > current+1 && flag == More:
		s.position = echoed // the reply names the next offset, which need not be a count
	case isEchoed && echoed < current, items.length == 0, items.uncertain:
		// The API did not go where it was asked, or the page's length is not known.
	default:
		s.position = current + items.length
	}
	if total, known := c.total(found, current == first); known && flag == NoSign {
		s.outcome = moreIf(current-first+items.length < total)
	}
	return s
}

func moreIf(more bool) Outcome {
	if more {
		return More
	}
	return Last
}

func pageNames() []string {
	return []string{"page", "currentpage", "pagenumber", "pagenum", "pageno", "pageindex"}
}

func pageCountNames() []string {
	return []string{"totalpages", "pagecount", "pages", "numpages", "nbpages", "totalpage", "numberofpages", "pagestotal", "lastpage"}
}

func totalNames() []string {
	return []string{
		"totalcount", "totalresults", "totalitems", "totalelements", "totalentries", "totalrecords", "totalrecordcount",
		"totalrows", "totalsetsize", "totalhits", "nbhits", "odatacount",
	}
}

// hasCounts reports whether the reply has a total or a page count, so that its list is worth measuring.
func (s *signs) hasCounts() bool {
	return s.hasNumber(pageCountNames()...) || s.hasNumber(totalNames()...) || s.hasNumber("total", "count")
}

// total returns the number of items in all pages, if the reply gives it. length is that of this page.
func (s *signs) total(length int64) (int64, bool) {
	if !s.list().found {
		return 0, false
	}
	total, known := s.number(totalNames()...)
	if !known && s.expectsPages {
		total, known = s.number("total")
	}
	if !known && s.expectsPages {
		// It may as well count this page, or repeat an argument of that name.
		total, known = s.number("count")
		known = known && total > length && s.sizeName != "count"
	}
	return total, known && total >= length
}
