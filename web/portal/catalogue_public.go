package portal

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

const (
	// strangers take their turns as one tenant. No tenant's name has a line break.
	strangers = "\npublic catalogue"

	// What a node sends to all strangers together, in bytes. The least for an answer makes it 64 a second at most.
	publicPerSecond = 2 << 20
	publicAtOnce    = 8 << 20
	leastAnswer     = 32 << 10
	// maxKept is for the answers in memory, in bytes.
	maxKept = 64 << 20
)

// publicCatalogue answers strangers at no cost to tenants. It loads each answer once
// for each change of the catalogue and one at a time, and limits what it sends.
type publicCatalogue struct {
	allowance *rate.Limiter

	loading   *turns.Gate // guards the rest
	revision  uint64
	kept      map[publicAddress]catalogueAnswer
	keptBytes int
}

type publicAddress struct{ route, name string }

// mountPublicCatalogue adds the catalogue for everyone, if the operator wants that.
func mountPublicCatalogue(s *site.Site, router *echo.Echo, services site.Services) {
	if services.PublicCatalogue {
		p := &publicCatalogue{allowance: rate.NewLimiter(publicPerSecond, publicAtOnce), loading: turns.NewGate(1, 0)}
		s.Mount(router, "", catalogueRoutesFor(nil, p.answer)...)
	}
}

func (p *publicCatalogue) answer(v *site.Visit, load catalogueLoader) error {
	if err := p.spend(v, leastAnswer); err != nil {
		return err
	}
	address := publicAddress{v.Path(), typeNameOf(v)}
	if address.name != "" && (!v.Catalogue.Has(address.name) || v.Catalogue.IsRestricted(address.name)) {
		return showNoSuchType(v, cataloguePath)
	}
	answer, err := p.find(turns.For(v.Ctx, strangers), v.Services, address, load)
	if err != nil {
		return err
	}
	if err := p.spend(v, min(answer.size, publicAtOnce/2)-leastAnswer); err != nil {
		return err
	}
	if answer.export != nil { // Viewers of OpenAPI files on other sites may read it.
		v.Response().Header().Set("Access-Control-Allow-Origin", "*")
	}
	return answer.send(v)
}

func (p *publicCatalogue) spend(v *site.Visit, bytes int) error {
	if p.allowance.AllowN(time.Now(), max(0, bytes)) {
		return nil
	}
	v.Response().Header().Set("Retry-After", "2")
	return problem.New(http.StatusTooManyRequests, "catalogue_busy", "many people are reading these pages just now: try again in a moment")
}

func (p *publicCatalogue) find(ctx context.Context, services *site.Services, address publicAddress, load catalogueLoader) (catalogueAnswer, error) {
	turn, err := p.loading.Take(ctx, strangers)
	if err != nil {
		return catalogueAnswer{}, err
	}
	defer turn.End()
	if revision := services.Catalogue.Revision(); p.kept == nil || revision != p.revision {
		p.revision, p.kept, p.keptBytes = revision, map[publicAddress]catalogueAnswer{}, 0
	}
	if answer, found := p.kept[address]; found {
		return answer, nil
	}
	// A visitor who leaves must not stop the loading, or asking and leaving would repeat it for ever.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	answer, err := load(catalogueReader{services, catalogue.Public(), cataloguePath}, ctx, address.name)
	if err != nil {
		return answer, err
	}
	if p.keptBytes += answer.size; p.keptBytes > maxKept {
		clear(p.kept)
		p.keptBytes = answer.size
	}
	p.kept[address] = answer
	return answer, nil
}
