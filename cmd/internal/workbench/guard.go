package workbench

import (
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"html/template"
	"net"
	"net/http"
)

//go:embed page/dist
var page embed.FS

var (
	pageFiles    = []string{"workbench.js", "workbench.css", "licenses.txt"}
	pageTemplate = template.Must(template.ParseFS(page, "page/dist/index.html"))
)

// filePolicy is for all but the page itself. A chart has styles and pictures of its own, and nothing runs.
const filePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox"

// guard lets in only the page that was given the token.
func (s *Server) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	hosts := map[string]bool{"127.0.0.1:" + port: true, "localhost:" + port: true}
	if port == "80" { // which a browser leaves out
		hosts["127.0.0.1"], hosts["localhost"] = true, true
	}
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": filePolicy, "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store",
			"Referrer-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
			"Cross-Origin-Opener-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		refusal, origin := "", r.Header.Get("Origin")
		switch {
		case !hosts[r.Host]: // another site's name may have been pointed at this computer
			refusal = "The workbench answers only at the address that it printed."
		case origin != "" && origin != "http://"+r.Host, origins.Check(r) != nil:
			refusal = "The workbench answers only its own page."
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
			refusal = "This address is not that of the running workbench. Open the one that it printed when it started."
		}
		switch {
		case refusal == "":
			next.ServeHTTP(w, r)
		case r.Method == http.MethodPost:
			fail(w, statusError{http.StatusForbidden, refusal})
		default:
			http.Error(w, refusal, http.StatusForbidden)
		}
	})
}

func (s *Server) servePage(w http.ResponseWriter, _ *http.Request) {
	nonce := rand.Text()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-"+nonce+"'; "+
		"style-src 'self' 'nonce-"+nonce+"'; img-src 'self' data:; font-src data:; connect-src 'self'; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	_ = pageTemplate.Execute(w, map[string]string{"Token": s.token, "Nonce": nonce}) // the browser has gone
}

func servePageFile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", contentType(r.URL.Path))
	http.ServeFileFS(w, r, page, "page/dist"+r.URL.Path)
}
