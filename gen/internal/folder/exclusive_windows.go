package folder

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// holdFolder creates a mutex that is named after the folder, as Windows cannot lock a folder itself. It closes opened.
// The hold is that the mutex exists. Owning it would tie the hold to one thread.
func holdFolder(opened *os.File) (io.Closer, error) {
	defer opened.Close()
	var id windows.ByHandleFileInformation // the same by whichever path the folder is reached
	if err := windows.GetFileInformationByHandle(windows.Handle(opened.Fd()), &id); err != nil {
		return nil, &os.PathError{Op: "identify", Path: opened.Name(), Err: err}
	}
	name := fmt.Sprintf(`Global\openapi2mcp-%x-%x-%x`, id.VolumeSerialNumber, id.FileIndexHigh, id.FileIndexLow)
	handle, err := windows.CreateMutex(nil, false, windows.StringToUTF16Ptr(name))
	switch {
	case errors.Is(err, windows.ERROR_ALREADY_EXISTS):
		return nil, errors.Join(errBusy, mutex(handle).Close())
	case errors.Is(err, windows.ERROR_ACCESS_DENIED): // another user's run has created it
		return nil, errBusy
	case err != nil:
		return nil, &os.PathError{Op: "lock", Path: opened.Name(), Err: err}
	}
	return mutex(handle), nil
}

type mutex windows.Handle

func (m mutex) Close() error { return windows.CloseHandle(windows.Handle(m)) }
