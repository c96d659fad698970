//go:build !unix

package snapshot

func holdForks() (release func()) { return func() {} }
