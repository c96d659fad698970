package intake

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/archive"
	"github.com/dicearena/dicearena/internal/intake/download"
	"github.com/dicearena/dicearena/internal/intake/entrypoint"
)

// maxArchives is the number of a bot's archives that may lie within each other.
const maxArchives = 3

// A reader finds one bot at a path, inside any folders and archives that wrap it.
// It must be closed once the files are stored.
type reader struct {
	cache *cache.Cache
	// handedIn is set for a student's files, of which a later copy replaces an earlier.
	handedIn bool
	// inPlainClass is set for one of the files and folders that a teacher gathered.
	inPlainClass bool
	// isEntry is set for somebody else's bot, which takes nothing from the folders around it.
	isEntry bool
	// top is the real path of all that is the bot's: the first that was read, or its archive's content.
	top string
	// former, if set, is how the bot was run when it was first read, perhaps by other rules.
	former *lang.Layout
	// order is that of [download.Submission].
	order []string
	// main, if set, is the file that a list names as the one to start.
	main string
	// copyDir is the folder of the temporary copy that is being read, or "".
	copyDir string

	temps    []string
	archives int
	warnings []string
}

func (r *reader) close() {
	for _, dir := range r.temps {
		_ = os.RemoveAll(dir)
	}
}

// startCopy makes an empty folder, and sets copyDir.
func (r *reader) startCopy() (err error) {
	r.copyDir, err = r.cache.TempDir()
	if err == nil {
		r.temps = append(r.temps, r.copyDir)
	}
	return err
}

// read lists and hashes a bot, and decides how it is run. The error says why the
// path holds no bot.
func (r *reader) read(source string) (lang.Layout, []snapshot.File, error) {
	l := lang.Layout{Source: source}
	w, err := r.list(&l)
	if err != nil {
		return l, nil, err
	}
	if r.top == "" {
		r.top = w.root
	}
	if r.inPlainClass && download.HasSeveralStudents(w.files) {
		return l, nil, errDownload
	}
	choice, err := r.choose(&l, w)
	if err != nil {
		if len(w.warnings) > 0 {
			err = fmt.Errorf("%w; %s", err, strings.Join(w.warnings, "; "))
		}
		return l, nil, err
	}
	if choice.Note != "" {
		r.warnings = append(r.warnings, choice.Note)
	}
	if f := snapshot.Named(w.files, choice.Inside); f != nil {
		return r.readArchive(f)
	}
	if choice.Inside != "" {
		r.order = nil
		return r.read(filepath.Join(source, filepath.FromSlash(choice.Inside)))
	}

	l.Kind = choice.Kind
	l.Entry = choice.Entry
	if !l.Lone && r.holdsAClass(w.files, l.Entry) {
		return l, nil, errClass
	}
	found := lang.Found{Root: w.root, Files: w.files, List: w.listMore}
	if r.isEntry {
		found.HandedIn = r.top
	}
	files, err := l.Complete(found)
	if err == nil && r.isWorkingCopy() {
		err = lang.CheckFresh(l, files)
	}
	if err != nil {
		return l, nil, err
	}
	if l.Package != "" && len(borrowedFiles(files, source)) == 0 && r.copyDir != "" {
		l.Package = "" // the module that was found lies around the cache
	}
	if r.handedIn || r.copyDir != "" {
		l.Entry = storableName(l.Entry)
		for i := range files {
			files[i].Name = storableName(files[i].Name)
		}
	}
	r.warnings = append(r.warnings, w.warnings...)
	return l, files, snapshot.Hash(files)
}

// isWorkingCopy reports whether the files are the user's own, just named, and where they are edited.
func (r *reader) isWorkingCopy() bool { return !r.isEntry && r.copyDir == "" && r.former == nil }

var errDownload = errors.New("it is itself a platform's download of several students; give --entries its own path")

var errClass = errors.New("it seems to hold several people's bots; give a class with --entries, " +
	"or name one bot's main file bot or main, with its extension")

// holdsAClass reports whether what a user has just named as one bot seems to be several.
func (r *reader) holdsAClass(files []snapshot.File, entry string) bool {
	if r.handedIn || r.former != nil {
		return false
	}
	return download.HasSeveralStudents(files) || entrypoint.LooksLikeAClass(files, entry)
}

// list finds the files at a layout's Source, and sets Lone.
func (r *reader) list(l *lang.Layout) (*walker, error) {
	root, err := filepath.EvalSymlinks(l.Source)
	if err != nil {
		return nil, errors.New("it is a link that leads nowhere")
	}
	if r.copyDir != "" && !disk.Within(r.copyDir, root) {
		return nil, errors.New("it is a link that leads outside the bot's files")
	}
	info, err := os.Stat(root)
	if err != nil {
		return nil, disk.Cause(err)
	}
	w := &walker{root: root, cacheDir: r.cache.Dir, copyDir: r.copyDir}
	switch {
	case info.IsDir():
		err = w.walk(root, "")
	case info.Mode().IsRegular():
		l.Lone = true
		err = w.add(filepath.Base(l.Source), root, info)
		if archive.Is(l.Source) {
			err = nil // what counts is what it unpacks to
		}
	default:
		err = errors.New("it is neither a file nor a folder")
	}
	return w, err
}

func (r *reader) choose(l *lang.Layout, w *walker) (entrypoint.Choice, error) {
	var notes []string
	if r.handedIn && r.main == "" {
		w.files, notes = entrypoint.Latest(w.files, r.order)
		l.Lone = l.Lone || len(r.order) > 0 && len(w.files) == 1
	}
	// Text is normalized for the choice, and again in the files that the choice renames.
	normalizeSource(w.files)
	defer normalizeSource(w.files)
	run := snapshot.Named(w.files, "run.sh")
	wasScript := run != nil && lang.Of(run) != ""
	choice, err := r.entryPoint(w, l.Lone)
	if choice.Entry == "run.sh" && !wasScript {
		removeCarriageReturns(snapshot.Named(w.files, choice.Entry))
	}
	if choice.Inside == "" || snapshot.Named(w.files, choice.Inside) != nil { // a subfolder is listed afresh
		r.warnings = append(r.warnings, notes...)
	}
	return choice, err
}

// entryPoint may add to the walker's files.
func (r *reader) entryPoint(w *walker, lone bool) (choice entrypoint.Choice, err error) {
	files := w.files
	if lone {
		return entrypoint.OfFile(&files[0])
	}
	if r.main != "" {
		w.files, choice, err = entrypoint.WithMain(files, r.main)
		return choice, err
	}
	choice, err = entrypoint.OfFolder(files)
	if err != nil && r.former != nil && (r.former.Entry == "" || snapshot.Named(files, r.former.Entry) != nil) {
		return entrypoint.Choice{Kind: r.former.Kind, Entry: r.former.Entry}, nil
	}
	return choice, err
}

func (r *reader) readArchive(f *snapshot.File) (lang.Layout, []snapshot.File, error) {
	r.archives++
	if r.archives > maxArchives {
		return lang.Layout{}, nil, fmt.Errorf("its archives are nested more than %d deep; pack the bot's files themselves", maxArchives)
	}
	err := r.startCopy()
	if err == nil {
		err = archive.Unpack(f.Path, r.copyDir)
	}
	if err != nil {
		return lang.Layout{}, nil, err
	}
	r.order = nil
	r.top = r.copyDir
	return r.read(r.copyDir)
}
