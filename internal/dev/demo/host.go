package demo

import (
	"cmp"
	_ "embed"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"example.com/postrider/internal/values/brand"
)

var (
	//go:embed host.html
	hostText string
	//go:embed logo.svg
	shopLogo []byte
)

// ShopURL is the page of the made-up product that has the portal in a frame. It is on
// localhost, which to a browser is another site than the node's 127.0.0.1. It is an origin too.
func (r *Receivers) ShopURL() string {
	return strings.Replace(r.url(""), "127.0.0.1", "localhost", 1)
}

// Brand returns the made-up product's, unless the settings have given any part of one.
func (r *Receivers) Brand(given brand.Brand) brand.Brand {
	if given.Name != "" || given.Color != "" || given.URL != "" || given.Logo != nil {
		return given
	}
	return brand.Brand{Name: "Marketstall", Color: "#0b7a5c", URL: r.ShopURL(), Logo: shopLogo, LogoType: "image/svg+xml"}
}

type linkRequest struct {
	ReadOnly  bool   `json:"read_only"`
	User      string `json:"user"`
	ReturnURL string `json:"return_url"`
}

type hostPage struct {
	Link, Tenant string
	Accounts     []account
	ReadOnly     bool
}

// showShop does what a sender's product would: it makes a link for whoever is signed in, and puts it in a frame.
func (r *Receivers) showShop(w http.ResponseWriter, request *http.Request) {
	api, query := r.api.Load(), request.URL.Query()
	page := hostPage{Tenant: cmp.Or(query.Get("as"), bakery), Accounts: accounts, ReadOnly: query.Has("read-only")}
	at := slices.IndexFunc(accounts, func(a account) bool { return a.ID == page.Tenant })
	// The page has no sign-in, so a web site must not be able to read it by pointing its own name at this machine.
	if api == nil || at < 0 || "http://"+request.Host != r.ShopURL() {
		http.Error(w, "With dev --demo, the page that embeds the portal is at "+r.ShopURL(), http.StatusNotFound)
		return
	}
	var link struct {
		URL string `json:"url"`
	}
	wanted := linkRequest{page.ReadOnly, accounts[at].Contacts[0], r.ShopURL() + request.URL.RequestURI()}
	if err := api.call(request.Context(), http.MethodPost, "/v1/tenants/"+page.Tenant+"/portal-links", "", wanted, &link); err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	page.Link = link.URL
	w.Header().Set("Cache-Control", "no-store")
	_ = template.Must(template.New("").Parse(hostText)).Execute(w, page) // It fails only if the browser has gone.
}
