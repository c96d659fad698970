//go:build !unix

package store

import "os"

func canWrite(path string) bool {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	return err == nil && file.Close() == nil
}
