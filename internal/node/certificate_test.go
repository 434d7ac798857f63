package node_test

import (
	"testing"
	"time"

	"example.com/postrider/internal/test/rig"
	kit "example.com/postrider/internal/test/testkit"
)

func TestACertificateThatExpiresSoonIsAlertedOnce(t *testing.T) {
	t.Parallel()
	const alertType = "endpoint.certificate_expiring"
	app, listener := watched(t, 200)
	endingIn := func(days int) kit.Object {
		return kit.Object{"tls": kit.Object{"ca": rig.Certificate{}.IssueBetween("Bank", time.Now(), time.Now().AddDate(0, 0, days)).PEM}}
	}
	id := app.Endpoint("acme", listener.URL, endingIn(31)).Text("id")
	kit.Equal(t, "alerts a month ahead", len(raised(app, alertType)), 0)

	ends := app.Edit(id, endingIn(29)).Object("health").Text("certificate_expires_at")
	alert := awaitAlert(app, alertType, 1)
	kit.Equal(t, "the alert", alert.Text("endpoint_id")+alert.Text("certificate_expires_at"), id+ends)
	app.Edit(id, kit.Object{"description": "The certificate is as it was."})
	awaitAlert(app, alertType, 1)
	app.Edit(id, endingIn(10))
	awaitAlert(app, alertType, 2)
	kit.Equal(t, "the end of no certificate", app.Edit(id, kit.Object{"tls": nil}).Object("health")["certificate_expires_at"], nil)
}
