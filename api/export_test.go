package api_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func exportedRows(t *testing.T, app *kit.App, query string) (rows []kit.Object) {
	t.Helper()
	table, err := csv.NewReader(bytes.NewReader(app.Do("GET", "/v1/deliveries/export"+query, nil).Body)).ReadAll()
	kit.Must(t, err)
	for _, cells := range table[1:] {
		row := kit.Object{}
		for i, name := range table[0] {
			row[name] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestAnExportHoldsEveryMatchOnce(t *testing.T) {
	t.Parallel()
	app := start(t)
	id := app.Endpoint("acme", nowhere, nil).Text("id")
	events := seed(app, id, "dead", 2100)
	seed(app, id, "delivered", 2)
	slices.Reverse(events)
	kit.Equal(t, "the CSV has them all, newest first", slices.Equal(column(exportedRows(t, app, "?status=dead"), "event_id"), events), true)

	answer := app.Do("GET", "/v1/deliveries/export?status=dead&format=jsonl", nil)
	var lines []kit.Object
	for line := range bytes.Lines(answer.Body) {
		var delivery kit.Object
		kit.Must(t, json.Unmarshal(line, &delivery))
		lines = append(lines, delivery)
	}
	kit.Equal(t, "the lines have them all, newest first", slices.Equal(column(lines, "event_id"), events), true)
	kit.Equal(t, "a line", lines[0], app.Get("/v1/deliveries?status=dead&limit=1").List("data")[0])
	kit.Equal(t, "the file", answer.Header.Get("Content-Disposition"), `attachment; filename="deliveries.jsonl"`)

	kit.Equal(t, "no match", exportedRows(t, app, "?status=pending"), nil)
	refused(t, app.Do("GET", "/v1/deliveries/export?format=xlsx", nil), 422, "invalid_value", "format")
	refused(t, app.Do("GET", "/v1/deliveries/export?state=dead", nil), 422, "unknown_field", "state")
}

func TestCSVCellsStayText(t *testing.T) {
	t.Parallel()
	app := start(t)
	for _, formula := range []string{`=SUM(1,"2")`, "+1", "-1", "@A1", "＝1"} {
		app.Endpoint(formula, nowhere, nil)
		event := app.Publish(formula, formula, `{}`)
		note := formula + "\n\",=1"
		app.Expect(200, "POST", "/v1/deliveries/"+app.Delivery(event).Text("id")+"/discard", kit.Object{"note": note})
		has(t, formula, exportedRows(t, app, "?event="+event)[0], kit.Object{
			"tenant": "'" + formula, "type": "'" + formula, "note": "'" + note, "status": "discarded",
		})
	}
}
