package web

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
)

// sourceShown bounds the bytes of a version's files that its page shows. The others can be downloaded.
const sourceShown = 512 << 10

// A versionView is the page of one version's files.
type versionView struct {
	entryVersion
	Path  string // of the link
	Files []shownFile
}

type shownFile struct {
	FileSize
	Text string // or "" if it is not shown
}

func (s *server) version(r *http.Request) (page, error) {
	entry, err := s.entryView(r)
	if err != nil {
		return page{}, err
	}
	i := slices.IndexFunc(entry.Versions, func(v contest.Version) bool { return v.Version == r.PathValue("version") })
	if i < 0 {
		return page{}, httpErrorf(http.StatusNotFound, "you have handed in no such version")
	}
	files, err := s.versionFiles(r)
	if err != nil {
		return page{}, err
	}
	v := versionView{entryVersion: entry.Entries[i], Path: entry.Link.Path}
	room := sourceShown
	for _, f := range files {
		shown := shownFile{FileSize: FileSize{f.Name, int64(len(f.Content))}}
		if len(f.Content) <= room {
			shown.Text = sourceText(f.Content)
			room -= len(shown.Text)
		}
		v.Files = append(v.Files, shown)
	}
	return page{template: "version", Title: "Version " + v.Short, Section: "contests", Body: v}, nil
}

// sourceText gives "" for a file that is not text.
func sourceText(content []byte) string {
	if !strings.HasPrefix(http.DetectContentType(content), "text/") {
		return ""
	}
	return strings.ReplaceAll(string(text.Decode(content)), "\r\n", "\n")
}

func (s *server) versionFiles(r *http.Request) ([]contest.File, error) {
	c, err := s.linked(r)
	if err != nil {
		return nil, err
	}
	return c.Files(r.Context(), r.PathValue("token"), r.PathValue("version"))
}

// download sends the one of a version's files that has the query's "name".
func (s *server) download(w http.ResponseWriter, r *http.Request) error {
	files, err := s.versionFiles(r)
	if err != nil {
		return err
	}
	name := r.URL.Query().Get("name")
	i := slices.IndexFunc(files, func(f contest.File) bool { return f.Name == name })
	if i < 0 {
		return httpErrorf(http.StatusNotFound, "that version has no such file")
	}
	writeDownload(w, path.Base(name), files[i].Content)
	return nil
}
