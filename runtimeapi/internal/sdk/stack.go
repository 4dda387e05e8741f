package sdk

// callStackBytes is about the stack that a call needs below the SDK's handler.
const callStackBytes = 10 << 10

// growStack has the goroutine's stack enlarged now. The SDK starts a goroutine for each request, and a call would
// otherwise outgrow its stack twice, when it is deep and costly to copy. That is a tenth of a small call's time.
//
//go:noinline
func growStack(index int) byte {
	var room [callStackBytes]byte
	return room[index]
}
