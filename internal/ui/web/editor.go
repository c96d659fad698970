package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/intake/scaffold"
	"github.com/dicearena/dicearena/internal/ui/standing"
)

// mostEdited is the size of the largest file that the editor opens. A browser must have room for several drafts.
const mostEdited = 256 << 10

// An editorView is the part of a link's page in which a bot is written and tried.
type editorView struct {
	// DraftKey names the link's drafts in a browser's storage, where others may look. It does not give the link away.
	DraftKey string
	// Trying is nil unless a trial of the link is being judged, or waits for that.
	Trying *contest.Progress
}

func (s *server) editorAt(link string) editorView {
	hash := sha256.Sum256([]byte("draft " + link))
	return editorView{DraftKey: hex.EncodeToString(hash[:16]), Trying: s.trials.progress(link)}
}

// An opening is what the editor needs to know of a link's entries.
type opening struct {
	// File and Code are the last Python file that was handed in, or else the starter.
	File      string `json:"file"`
	Code      string `json:"code"`
	IsStarter bool   `json:"is_starter"`
	Starter   string `json:"starter"`
	// Latest is the version that was handed in last, or "".
	Latest string `json:"latest"`
	// Other names an entry that the editor cannot open, and whose place its code would take.
	Other string `json:"other"`
}

// code answers with the link's [opening]. The page does not hold it, since that is asked for every second.
func (s *server) code(w http.ResponseWriter, r *http.Request) error {
	c, f, err := s.feedbackAt(r)
	if err != nil {
		return err
	}
	o, err := openingOf(r.Context(), c, r.PathValue("token"), f.Versions)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, o)
	return nil
}

func openingOf(ctx context.Context, c *contest.Contest, token string, versions []contest.Version) (opening, error) {
	name, starter, err := scaffold.OneFile("python")
	if err != nil {
		return opening{}, err
	}
	o := opening{File: name, Code: starter, IsStarter: true, Starter: starter}
	for i, v := range versions {
		if i == 0 {
			o.Latest = v.Version
		}
		isAtStake := i == 0 || v.Counts
		if !isAtStake && !o.IsStarter {
			continue
		}
		file, err := editable(ctx, c, token, v)
		switch {
		case err != nil:
			return opening{}, err
		case file == nil && isAtStake:
			o.Other = nameOfVersion(v)
		case file != nil && o.IsStarter:
			o.File = file.Name
			o.Code = asEdited(file.Content)
			o.IsStarter = false
		}
	}
	return o, nil
}

// editable gives the file of a version that is one Python file, or else nil.
func editable(ctx context.Context, c *contest.Contest, token string, v contest.Version) (*contest.File, error) {
	if v.File != "" && !isPython(v.File) {
		return nil, nil
	}
	files, err := c.Files(ctx, token, v.Version)
	if err != nil || len(files) != 1 {
		return nil, err
	}
	file := files[0]
	if !isPython(file.Name) || len(file.Content) > mostEdited || !utf8.Valid(file.Content) {
		return nil, nil
	}
	file.Name = path.Base(file.Name)
	return &file, nil
}

func isPython(name string) bool { return strings.EqualFold(path.Ext(name), ".py") }

// asEdited gives a file's text as the editor will give it back.
func asEdited(content []byte) string {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
}

func nameOfVersion(v contest.Version) string {
	if v.File == "" {
		return "version " + standing.ShortVersion(v.Version)
	}
	return v.File
}

// starter answers with a bot that plays, as one file.
func (s *server) starter(w http.ResponseWriter, r *http.Request) error {
	if _, _, err := s.feedbackAt(r); err != nil {
		return err
	}
	language := cmp.Or(r.URL.Query().Get("lang"), "python")
	name, source, err := scaffold.OneFile(language)
	if err != nil {
		return httpErrorf(http.StatusBadRequest, "there is no starter in %.40q; lang is one of %s", language, strings.Join(scaffold.Languages(), ", "))
	}
	writeDownload(w, name, []byte(source))
	return nil
}
