package download

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/live"
)

// gather makes a submission of one owner's items. Files that are not yet in one folder
// under the student's own names for them are copied to dir.
func gather(items []labelled, dir string, unpacked bool) Submission {
	slices.SortStableFunc(items, func(a, b labelled) int { return strings.Compare(a.time, b.time) })
	last := items[len(items)-1]
	s := Submission{By: last.by, Time: last.time}
	if last.warning != "" {
		s.Warnings = append(s.Warnings, last.warning)
	}
	var playing, others []labelled
	var earlier []string
	for _, it := range items {
		if it.attempt == last.attempt && it.late {
			s.Late = true
		}
		if it.attempt == last.attempt && !it.aside {
			playing = append(playing, it)
			continue
		}
		others = append(others, it)
		if !it.aside {
			earlier = append(earlier, it.name)
		}
	}
	for _, it := range slices.Concat(playing, others) {
		s.Items = append(s.Items, Item{it.name, it.path})
	}
	isUndated := func(it labelled) bool { return it.time == "" }
	if earlier != nil && slices.ContainsFunc(items, isUndated) {
		s.Err = errors.New("it has several attempts, and their dates do not show which is the last; move the earlier out of the download")
		return s
	}
	if earlier != nil {
		s.Warnings = append(s.Warnings, "only the last attempt plays, and not "+SomeOf(earlier))
	}
	s.Err = s.place(playing, dir, unpacked)
	return s
}

// place sets Path.
func (s *Submission) place(items []labelled, dir string, unpacked bool) error {
	if len(items) == 0 {
		return errors.New("no file was handed in, only text, a link or a receipt")
	}
	for _, it := range items {
		switch {
		case it.err != nil:
			return it.err
		case it.kind&fs.ModeSymlink != 0:
			return ErrLink
		case !it.kind.IsDir() && !it.kind.IsRegular():
			return errors.New("it is neither a file nor a folder")
		case it.kind.IsDir() && len(items) > 1:
			return fmt.Errorf("it is in the download twice, as the folder %s and beside it; move the one that is not to play out", it.name)
		}
	}
	only := items[0]
	keepsItsName := len(items) == 1 && only.file == "" && !unpacked
	if only.kind.IsDir() || keepsItsName {
		s.Path = only.path
		if unpacked {
			s.CopyDir = only.path
		}
		return nil
	}
	s.Path = dir
	s.CopyDir = dir
	if err := s.copyFiles(items); err != nil {
		return err
	}
	if names := slices.Compact(slices.Clone(s.Order)); len(names) == 1 {
		s.Path = filepath.Join(dir, names[0])
	}
	return nil
}

func (s *Submission) copyFiles(items []labelled) error {
	if err := os.MkdirAll(s.Path, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	room := int64(snapshot.MaxBytes)
	for _, it := range items {
		name := FileName(cmp.Or(it.file, it.name))
		info, err := os.Lstat(it.path)
		if err == nil {
			room -= info.Size()
			if room < 0 {
				return snapshot.ErrTooLarge
			}
			err = copyFile(root, name, it.path, info.Mode())
		}
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", name, disk.Cause(err))
		}
		s.Order = append(s.Order, name)
	}
	return nil
}

func copyFile(root *os.Root, name, from string, mode fs.FileMode) error {
	f, err := live.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	return disk.Create(root, name, mode, f)
}
