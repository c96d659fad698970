package web

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"time"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/ui/standing"
)

const (
	// uploadsAtOnce bounds the files on their way in, over all links. It is well below mostConnections.
	uploadsAtOnce = 256
	uploadTime    = 10 * time.Minute
	// maxForm leaves room for the form around the largest file.
	maxForm = contest.MaxUpload + 64<<10
	// lingerTime is how long the rest of a refused upload is read and dropped.
	lingerTime = 10 * time.Second
)

var (
	errNoFile   = httpErrorf(http.StatusBadRequest, "there is no file in the form's field bot; choose one, or send it as in: curl -F bot=@bot.py LINK")
	errEmpty    = httpErrorf(http.StatusBadRequest, "the file is empty; save it in your editor, and send it again")
	errTooLarge = httpErrorf(http.StatusRequestEntityTooLarge, "the file is too large: an entry takes %d MiB at most", contest.MaxUpload>>20)
)

// upload takes an entry. It answers a browser with pages, and anything else with a line of text.
func (s *server) upload(w http.ResponseWriter, r *http.Request) {
	s.takeFile(w, r, s.uploading, "Nothing was entered", func(upload *contest.Upload, name string, file io.Reader) error {
		version, err := upload.Enter(r.Context(), name, file)
		if err != nil {
			return err
		}
		if accepts(r, "text/html") {
			http.Redirect(w, r, linkPath(r)+"?taken="+version.Version, http.StatusSeeOther)
			return nil
		}
		writeText(w, http.StatusOK, receipt(version, upload.Zone()))
		return nil
	})
}

// A fileUse does something with a form's file, and answers the visitor unless it fails.
type fileUse func(upload *contest.Upload, name string, file io.Reader) error

// takeFile gives the file of a link's form to use. The size of places bounds how many requests may do so
// at once. A refusal begins with undone, such as "Nothing was entered".
func (s *server) takeFile(w http.ResponseWriter, r *http.Request, places chan struct{}, undone string, use fileUse) {
	connection := http.NewResponseController(w)
	end := time.Now().Add(uploadTime)
	err := errors.Join(
		connection.EnableFullDuplex(),
		connection.SetReadDeadline(end),
		connection.SetWriteDeadline(end.Add(requestTime)),
	)
	if err != nil {
		return // the visitor has gone
	}
	err = s.receive(r, places, use)
	if err == nil {
		return
	}

	cause := s.explain(r.Context(), r, err)
	message := undone + ": " + cause.message + "."
	if cause.status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "60")
	}
	w.Header().Set("Connection", "close")
	if accepts(r, "text/html") {
		s.write(w, refusalPage(r, cause.status, message))
	} else {
		writeText(w, cause.status, message)
	}
	// Many clients read no answer until they have sent all, and would see only a broken connection.
	if connection.Flush() == nil && connection.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.Copy(io.Discard, r.Body)
	}
}

func receipt(v contest.Version, zone contest.Zone) string {
	taken := fmt.Sprintf("Entered as version %s on %s.", standing.ShortVersion(v.Version), zone.Show(v.Entered))
	if v.Status == contest.Disqualified {
		return taken + " But it cannot play: " + v.Reason
	}
	return taken + " Open the link in a browser to see how it does."
}

// receive refuses what it can before it reads the file.
func (s *server) receive(r *http.Request, places chan struct{}, use fileUse) error {
	c, err := s.linked(r)
	if err == nil {
		err = c.Admit(r.Context(), r.PathValue("token"))
	}
	if err != nil {
		return err
	}
	if r.ContentLength > maxForm {
		return errTooLarge
	}
	upload, err := c.BeginUpload(r.Context(), r.PathValue("token"))
	if err != nil {
		return err
	}
	defer upload.End()
	select {
	case places <- struct{}{}:
		defer func() { <-places }()
	default:
		return httpErrorf(http.StatusTooManyRequests, "the server is taking %d uploads already; try again in a minute", cap(places))
	}
	defer keepOpen(r)()
	limited := r.WithContext(r.Context())
	limited.Body = http.MaxBytesReader(nil, r.Body, maxForm)
	form, err := limited.MultipartReader()
	if err != nil {
		return errNoFile
	}
	part, err := nextBot(form)
	if part == nil {
		return cmp.Or(err, errNoFile)
	}
	file := bufio.NewReader(onlyFile{form, part})
	_, err = file.Peek(1)
	switch {
	case errors.Is(err, io.EOF) && part.FileName() == "":
		return errNoFile // which is how a browser says that none was chosen
	case errors.Is(err, io.EOF):
		return errEmpty
	case err != nil:
		return err
	}
	return use(upload, part.FileName(), file)
}

// nextBot gives a form's next field named bot, or nil at its end.
func nextBot(form *multipart.Reader) (*multipart.Part, error) {
	for {
		part, err := form.NextPart()
		switch {
		case err == io.EOF: // a form that breaks off gives an error that wraps it
			return nil, nil
		case err != nil:
			return nil, unreadable(err)
		case part.FormName() == "bot":
			return part, nil
		}
	}
}

// An onlyFile reads a form's file, and fails at its end unless the form is whole and has no other.
type onlyFile struct {
	form *multipart.Reader
	part *multipart.Part
}

func (f onlyFile) Read(p []byte) (int, error) {
	n, err := f.part.Read(p)
	if err == nil || n > 0 {
		return n, nil // a part gives its error again
	} else if !errors.Is(err, io.EOF) {
		return 0, unreadable(err)
	}
	other, err := nextBot(f.form)
	if other != nil {
		err = httpErrorf(http.StatusBadRequest, "an entry is one file; put several in a .zip")
	}
	return 0, cmp.Or(err, io.EOF)
}

func unreadable(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errTooLarge
	}
	return httpErrorf(http.StatusBadRequest, "the upload broke off, or its form is damaged; send it again")
}
