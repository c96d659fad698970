package lang

import (
	"bytes"
	"path"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// ByExtension gives the kind of a file of source, or "".
func ByExtension(f *snapshot.File) Kind {
	ext := f.Ext()
	return find(func(l language) bool { return slices.Contains(l.extensions, ext) }).kind
}

// Normalized reports whether a snapshot should hold a file of source as plain UTF-8.
func Normalized(f *snapshot.File) bool { return ByExtension(f).language().normalized }

// Of says how a file would be run, or "" if it cannot be. The executable bit is
// not needed, since archives and Windows lose it.
func Of(f *snapshot.File) Kind {
	k := ByExtension(f)
	if k.language().normalized {
		return k
	}
	head := f.Head(headerSize)
	if k != "" && !bytes.HasPrefix(head, []byte("#!/")) { // or else it names a tool that runs it
		return k
	}
	return find(func(l language) bool { return l.recognise != nil && l.recognise(f, head) }).kind
}

// Claim gives the kind of a folder that is one program whatever scripts it holds,
// such as a Go main package, or "". The files are those at its top.
func Claim(top []*snapshot.File) Kind {
	return find(func(l language) bool { return l.claims != nil && slices.ContainsFunc(top, l.claims) }).kind
}

// Sources gives the kind and entry point of a folder that holds no script, from all
// its files. The kind is "" if there is nothing to build.
func Sources(files []snapshot.File) (kind Kind, entry string) {
	if snapshot.Named(files, "build") != nil {
		return kindScript, "build"
	}
	present := map[Kind]bool{}
	atTop := map[Kind][]string{}
	for _, f := range files {
		k := Of(&f)
		present[k] = true
		if path.Dir(f.Name) == "." {
			atTop[k] = append(atTop[k], f.Name)
		}
	}
	// Go's program is the source at the top. Another language's lies at any depth.
	goFiles := atTop[kindGo]
	switch {
	case len(goFiles) == 1:
		return kindGo, goFiles[0]
	case len(goFiles) > 1:
		return kindGo, ""
	}
	present[kindGo] = false
	return find(func(l language) bool { return l.compiled && present[l.kind] }).kind, ""
}
