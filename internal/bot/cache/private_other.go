//go:build !unix

package cache

import "io/fs"

// On Windows each user has a temporary folder of their own.
func isPrivate(fs.FileInfo) bool { return true }
