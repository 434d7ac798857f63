package listen

import (
	"net/http"
	"net/http/httputil"
	"net/url"
)

// forward passes a webhook on with its signature, and the answer back.
func forward(to *url.URL) http.Handler {
	return &httputil.ReverseProxy{
		// On a kept connection, net/http might send the webhook twice.
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL, r.Out.Host = new(*to), ""
			if password, _ := to.User.Password(); to.User != nil {
				r.Out.SetBasicAuth(to.User.Username(), password)
			}
		},
		ModifyResponse: func(response *http.Response) error {
			notesOf(response.Request).remark = "the app's answer"
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			notesOf(r).remark = "cannot forward: " + err.Error()
			http.Error(w, "the app did not answer", http.StatusBadGateway)
		},
	}
}
