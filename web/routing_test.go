package web_test

import (
	"crypto/rand"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestOnlyTheSenderGrantsARestrictedType(t *testing.T) {
	t.Parallel()
	const secret, about = "fraud.flagged", "For banks only"
	app := testkit.Start(t)
	c := newCustomer(t, app, "acme", testkit.Statuses(200), object{"name": "shop"})
	admin, portal := signedInAs(t, app, "admin"), newVisitor(t, app).enter(c.link())
	path, apiPath := "/endpoints/"+c.endpoint, "/v1/endpoints/"+c.endpoint
	key := app.As(app.Expect(201, "POST", "/v1/keys", object{"name": "theirs", "scopes": []string{"read"}, "tenant": "acme"}).Text("key"))
	check := func(when string, deliveries int) (event string) {
		t.Helper()
		receipt := app.Expect(202, "POST", "/v1/events", object{"tenant": "acme", "type": secret, "payload": 1, "idempotency_key": rand.Text()})
		testkit.Equal(t, "deliveries "+when, receipt.Int("deliveries"), deliveries)
		testkit.Equal(t, "types that the customer sees "+when, len(key.Get("/v1/event-types").List("data")), deliveries)
		return receipt.Text("id")
	}

	portal.open("/portal"+path+"/edit").submit("Save", "event_types", secret).follow()
	app.Expect(201, "PUT", "/v1/event-types/"+secret, object{"restricted": true, "description": about})
	event := check("after the customer typed it", 0)
	portal.open("/portal"+path+"/edit").omits(about, "estricted")
	portal.open("/portal" + path).omits("estricted")
	portal.get("/portal/events/" + event).is(404)
	testkit.Equal(t, "what the customer reads of grants", key.Get(apiPath)["customer_types"], nil)
	admin.open("/events/" + event).says("had not been granted to this endpoint")
	admin.open(path).says("Not granted")

	admin.open(path+"/edit").submit("Save", "event_types", "order.*", "description", "Theirs").follow()
	app.Edit(c.endpoint, app.Get(apiPath))
	app.Expect(200, "PUT", "/v1/tenants/acme/endpoints/shop", object{"url": c.hookURL(), "event_types": []string{secret}})
	check("after the sender saved the list", 0)

	admin.open(path+"/edit").says("Grant "+secret).submit("Save", "grant_types", secret).follow().omits("Not granted")
	check("after the grant", 1)
	admin.open("/audit").says("granted " + secret)
	portal.open("/portal"+path+"/edit").says(about).submit("Save", "event_types", "user.created").follow()
	check("after the customer added another", 1)
	testkit.Equal(t, "its tick boxes for a new endpoint", len(portal.open("/portal/endpoints/new").omits(about).where("value", secret)), 0)

	portal.open("/portal"+path+"/edit").submit("Save", "event_type", "a.b").follow()
	portal.open("/portal"+path+"/edit").submit("Save", "event_types", secret).follow()
	portal.open("/portal/endpoints/new").submit("Save", "url", c.hookURL(), "event_types", secret).follow()
	check("after the customer dropped it and typed it again", 0)
	app.Expect(422, "PATCH", apiPath, object{"grant_types": []string{"not.subscribed"}})
}

func TestTheFormsOfChannelsMetadataAndDeprecatedTypes(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c := newCustomer(t, app, "acme", testkit.Statuses(200), object{"event_types": []string{"order.paid"}})
	app.Expect(201, "PUT", "/v1/event-types/order.paid", object{"deprecated": true})
	admin, portal := signedInAs(t, app, "admin"), newVisitor(t, app).enter(c.link())
	path := "/endpoints/" + c.endpoint

	admin.open("/endpoints/new").omits("order.paid")
	form := admin.open(path + "/edit").says("Deprecated.")
	form.submit("Save", "metadata", "plan").says("“key=value” a line")
	form.submit("Save", "channels", "red, green\r\n<b>", "metadata", "plan = gold\r\n\r\ncrm=https://example.com/?a=1").follow().says("<b>", "gold")
	portal.open("/portal"+path+"/edit").says("Deprecated.").submit("Save", "description", "Ours", "channels", "blue").follow().says("green").omits("gold")
	stored := app.Get("/v1" + path)
	testkit.Equal(t, "channels", stored["channels"], any([]any{"red", "green", "<b>"}))
	testkit.Equal(t, "metadata", stored.Object("metadata"), object{"plan": "gold", "crm": "https://example.com/?a=1"})

	admin.open("/events/"+c.publishWith("elsewhere", object{"channels": []string{"blue"}})).says("none of the channels", "blue")
	event := c.publishWith("here", object{"channels": []string{"red"}})
	app.Await(event, "delivered")
	portal.open("/portal/events/" + event).says("Channels")
}
