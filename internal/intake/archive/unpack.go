package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

const maxPath = 1024

var errPartTooMany = errors.New("it unpacks to more than the limit of 50,000 files and folders, 100 folders deep")

// A Part is members that go into one folder, and fail together. It has the
// limits of one bot.
type Part struct {
	Dir string
	// Err says why the part is not unpacked.
	Err error

	members []Member
	names   []string // of its files and folders, as [snapshot.Count] takes them
	size    int64
	links   []Member
	written map[string]string // the files so far, by their names in lower case
}

// Add puts a member in the part, under a name within its folder.
func (p *Part) Add(m Member, name string) {
	switch {
	case p.Err != nil:
	case !isLocal(name):
		p.Err = fmt.Errorf("the archive has a path that leads outside it, %.200q", m.Name)
	case m.unused:
	case m.Mode.IsDir(): // it counts, but is made only for its files
		p.names = append(p.names, name+"/")
	case m.Mode.Type()&^fs.ModeSymlink != 0: // a pipe or a device
	case m.problem != nil:
		p.Err = m.problem
	case len(name) > maxPath:
		p.Err = fmt.Errorf("the archive has a path of more than 1,024 bytes, which begins %.60q", m.Name)
	case m.size > snapshot.MaxBytes-p.size:
		p.Err = tooLarge(snapshot.MaxBytes)
	default:
		m.Name = name
		p.members = append(p.members, m)
		p.names = append(p.names, name)
		p.size += m.size
	}
}

// isLocal is the same on every system, so it refuses a drive's letter on all.
func isLocal(name string) bool {
	return filepath.IsLocal(name) && !slices.Contains(strings.Split(name, "/"), "..") && !strings.HasPrefix(name[1:], ":/")
}

// Unpack writes one bot's archive into a folder that is empty or missing.
func Unpack(file, dir string) error {
	// There is room for the headers of a tar file, and for what is not unpacked.
	a, err := Open(file, 2*snapshot.MaxBytes)
	if errors.Is(err, tooLarge(2*snapshot.MaxBytes)) {
		return tooLarge(snapshot.MaxBytes)
	}
	if err != nil {
		return err
	}
	p := &Part{Dir: dir}
	for _, m := range a.Members {
		p.Add(m, m.Name)
	}
	if p.Err != nil {
		return p.Err
	}
	err = a.Unpack(p)
	return cmp.Or(err, p.Err)
}

// Unpack writes the parts that have no error yet. What goes wrong with one is
// left in its Err.
func (a *Archive) Unpack(parts ...*Part) error {
	if err := a.checkLimits(parts); err != nil {
		return err
	}
	type place struct {
		part   *Part
		member Member
	}
	places := map[int]place{}
	for _, p := range parts {
		if p.Err != nil {
			continue
		}
		if err := os.MkdirAll(p.Dir, 0o700); err != nil {
			return err
		}
		for _, m := range p.members {
			places[m.index] = place{p, m}
		}
	}
	if len(places) == 0 {
		return nil
	}
	err := a.each(func(m Member, open opener) error {
		if to, ok := places[m.index]; ok && to.part.Err == nil {
			to.part.Err = to.part.write(to.member, open)
		}
		return nil
	})
	for _, p := range parts {
		if p.Err == nil && len(p.links) > 0 {
			p.Err = p.makeLinks()
		}
	}
	return err
}

// checkLimits fails each part that would make too many files and folders, and
// returns an error if the others are together past the archive's limits.
func (a *Archive) checkLimits(parts []*Part) error {
	size := int64(0)
	count := 0
	for _, p := range parts {
		if p.Err != nil {
			continue
		}
		n, err := snapshot.Count(p.names)
		if err != nil {
			p.Err = errPartTooMany
			continue
		}
		size += p.size
		count += n
	}
	switch {
	case size > a.limit:
		return tooLarge(a.limit)
	case count > maxMembers:
		return errTooMany
	}
	return nil
}

// write unpacks a file, or notes a link. Links are made last, so that no file is
// written through one.
func (p *Part) write(m Member, open opener) error {
	content, err := open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	if m.Mode&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, maxPath))
		m.link = cmp.Or(m.link, string(target))
		p.links = append(p.links, m)
		return damaged(err)
	}
	root, err := os.OpenRoot(p.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := p.checkCase(root, m.Name); err != nil {
		return err
	}
	// One byte more than was declared shows a lie, and makes the reader check its sum.
	counted := &io.LimitedReader{R: content, N: m.size + 1}
	err = disk.Create(root, m.Name, m.Mode, counted)
	switch {
	case errors.As(err, new(*fs.PathError)):
		return cannotUnpack(m, err)
	case err == nil && counted.N != 1:
		err = fmt.Errorf("%.200q is not of the size that it declares", m.Name)
	}
	return damaged(err)
}

// checkCase keeps Bot.py from replacing bot.py, as it would on the usual disks of Windows and macOS.
func (p *Part) checkCase(root *os.Root, name string) error {
	if p.written == nil {
		p.written = map[string]string{}
	}
	earlier := p.written[strings.ToLower(name)]
	if earlier == "" || earlier == name {
		p.written[strings.ToLower(name)] = name
		return nil
	}
	first, _ := root.Lstat(earlier) // a file that is missing is the same as no other
	second, _ := root.Lstat(name)
	if os.SameFile(first, second) {
		return fmt.Errorf("the archive has both %.200q and %.200q, which this machine's disk takes for one file; rename one, or use Linux",
			earlier, name)
	}
	return nil
}

func cannotUnpack(m Member, err error) error {
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("%.200q in the archive cannot be unpacked: %w", m.Name, disk.Cause(err))
}

func (p *Part) makeLinks() error {
	root, err := os.OpenRoot(p.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, m := range p.links {
		if path.IsAbs(m.link) || !filepath.IsLocal(path.Join(path.Dir(m.Name), m.link)) {
			return leadsOutside(m)
		}
		err := root.MkdirAll(path.Dir(m.Name), 0o755)
		if err == nil {
			err = root.Symlink(m.link, m.Name)
		}
		if err != nil {
			return cannotUnpack(m, err)
		}
	}
	// A link may still lead outside by way of another.
	for _, m := range p.links {
		if _, err := root.Stat(m.Name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return leadsOutside(m)
		}
	}
	return nil
}

func leadsOutside(m Member) error {
	return fmt.Errorf("the archive has a link that leads outside it, %.200q; pack the file itself", m.Name)
}
