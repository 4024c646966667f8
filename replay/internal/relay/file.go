package relay

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
)

// File is a HAR that is whole after each entry, so that a kill or a full disk loses no earlier one.
type File struct {
	lock    sync.Mutex
	file    *os.File
	size    int64
	entries int
}

// Create makes a file that only its owner can read. It fails if there is one.
func Create(path, version string) (*File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	size, err := file.WriteString(harStart(version) + harEnd)
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return &File{file: file, size: int64(size)}, nil
}

// Append writes an entry behind the file's end, and only then takes that end away.
func (f *File) Append(entry []byte) error {
	f.lock.Lock()
	defer f.lock.Unlock()
	written, err := f.file.WriteAt(slices.Concat(entry, []byte(harEnd)), f.size)
	if err != nil {
		return errors.Join(err, f.file.Truncate(f.size))
	}
	joint := strings.Repeat(" ", len(harEnd)-1) + "\n"
	if f.entries > 0 {
		joint = "," + joint[1:]
	}
	if _, err := f.file.WriteAt([]byte(joint), f.size-int64(len(harEnd))); err != nil {
		return errors.Join(err, f.file.Truncate(f.size))
	}
	f.size, f.entries = f.size+int64(written), f.entries+1
	return nil
}

// Close returns the file's size.
func (f *File) Close() (size int64, err error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	return f.size, errors.Join(f.file.Sync(), f.file.Close())
}
