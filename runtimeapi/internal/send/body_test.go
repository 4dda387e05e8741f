package send

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
)

func TestABodyHoldsNothingOfAnEarlierOne(t *testing.T) {
	const limit = 6 * blockSize
	var spare sync.Pool
	for i, length := range []int{limit + 1, limit, blockSize + 1, blockSize, blockSize - 1, 1, 0} {
		sent := strings.Repeat(string(rune('a'+i))+"123456", limit)[:length]
		reading := bodyReader{from: iotest.HalfReader(strings.NewReader(sent)), limit: limit, spare: &spare}
		got, err := reading.readAll()
		if got != sent[:min(length, limit)] || errors.Is(err, errTooLong) != (length > limit) {
			t.Errorf("of %d bytes, got %d, %v", length, len(got), err)
		}
	}
}
