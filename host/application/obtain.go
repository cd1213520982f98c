package application

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
	componentsdir "github.com/crafthost/crafthost/components-dir"
	"github.com/crafthost/crafthost/host/api/problem"
)

const progressInterval = 2 * time.Second

// ShippedFolders hold the packages that came with the executable: its own folder, and one in its install prefix.
func ShippedFolders() ([]string, error) {
	executable, err := os.Executable()
	if err == nil {
		executable, err = filepath.EvalSymlinks(executable)
	}
	beside := filepath.Dir(executable)
	return []string{beside, filepath.Join(beside, "..", "share", "crafthost")}, err
}

// obtain downloads an application's newest package or, when there is no address for it, takes the copy that came with the executable.
func (r *Registry) obtain(ctx context.Context, id string) (*craftpkg.Package, error) {
	trust := r.trust.Load()
	newest, found := trust.Newest(id)
	if !found {
		return nil, problem.Unavailable("package_revoked", "the package that the catalogs offer for %s is revoked", id)
	}
	if err := r.MayRun(ctx, newest.Pin); err != nil {
		return nil, err
	}
	if _, noAddress := trust.URLs(newest.Entry); noAddress != nil {
		if pkg := shipped(trust, newest.Entry); pkg != nil {
			return pkg, nil
		}
	}
	var reported time.Time
	pkg, err := componentsdir.Downloader{Progress: func(received, total int64) {
		if time.Since(reported) > progressInterval || received == total {
			reported = time.Now()
			r.log.Info("downloading a package", "application", id, "received", received, "total", total)
		}
	}}.Download(ctx, trust, newest.Entry)
	if err != nil {
		return nil, problem.New(http.StatusBadGateway, "download_failed", "%v", err)
	}
	return pkg, nil
}

func shipped(trust *catalog.Trust, entry catalog.Entry) *craftpkg.Package {
	folders, err := ShippedFolders()
	if err != nil {
		return nil
	}
	for _, folder := range folders {
		if pkg, err := craftpkg.ReadFile(filepath.Join(folder, entry.Application+craftpkg.Extension), trust.Check); err == nil && pkg.Pin == entry.Pin {
			return pkg
		}
	}
	return nil
}
