package mail

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/hex"
	html "html/template"
	"math"
	"net/mail"
	"strings"
	text "text/template"

	gomail "github.com/wneessen/go-mail"
)

//go:embed templates
var templates embed.FS

// logoNames has the kinds of image that all common mail programs show. SVG is not among them.
var logoNames = map[string]string{"image/png": "logo.png", "image/jpeg": "logo.jpg", "image/gif": "logo.gif"}

// branded is what the templates get.
type branded struct {
	letter
	Name           string
	Color, OnColor string
	Logo           html.URL
}

// render returns a letter's two forms. logoURL is used if the brand has a logo that mail can show.
func (s *Service) render(l letter, logoURL string) (asText, asHTML string, err error) {
	b := branded{letter: l, Name: s.sender.Brand.Name, Color: cmp.Or(s.sender.Brand.Color, "#2f54d0")}
	b.OnColor = textOn(b.Color)
	if logoNames[s.sender.Brand.LogoType] != "" {
		b.Logo = html.URL(logoURL)
	}
	var plain, rich strings.Builder
	err = cmp.Or(
		text.Must(text.ParseFS(templates, "templates/letter.txt")).Execute(&plain, b),
		html.Must(html.ParseFS(templates, "templates/letter.html")).Execute(&rich, b))
	return plain.String(), rich.String(), err
}

// textOn returns black or white, whichever has more contrast with a colour by WCAG.
func textOn(color string) string {
	channels, _ := hex.DecodeString(strings.TrimPrefix(color, "#")) // It was checked at the start.
	var luminance float64
	for i, channel := range channels {
		luminance += []float64{0.2126, 0.7152, 0.0722}[i] * math.Pow((float64(channel)/255+0.055)/1.055, 2.4)
	}
	if luminance > 0.179 {
		return "#000000"
	}
	return "#ffffff"
}

// encode makes the mail. Its id and date are the message's, so that a repeat is known as one.
func (s *Service) encode(m message) (*gomail.Msg, error) {
	l, logo := s.compose(m), logoNames[s.sender.Brand.LogoType]
	asText, asHTML, err := s.render(l, "cid:"+logo)
	if err != nil {
		return nil, err
	}
	out := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	out.FromMailAddress(&s.config.From)
	out.ToMailAddress(&mail.Address{Address: m.Address})
	out.Subject(l.Subject)
	out.SetDateWithValue(m.CreatedAt.UTC())
	out.SetMessageIDWithValue(m.ID.String() + "@" + domainOf(s.config.From.Address))
	out.SetGenHeader("Auto-Submitted", "auto-generated")
	out.SetListUnsubscribe(l.Stop.URL)
	if strings.HasPrefix(l.Stop.URL, "https://") { // RFC 8058 allows one click only there.
		out.SetListUnsubscribePost()
	}
	out.SetBodyString(gomail.TypeTextPlain, asText)
	out.AddAlternativeString(gomail.TypeTextHTML, asHTML)
	if logo != "" {
		err = out.EmbedReader(logo, bytes.NewReader(s.sender.Brand.Logo), gomail.WithFileContentType(gomail.ContentType(s.sender.Brand.LogoType)))
	}
	return out, err
}
