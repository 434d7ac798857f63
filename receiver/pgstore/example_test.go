package pgstore_test

import (
	"context"
	"log"
	"net/http"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/receiver"
	"example.com/postrider/receiver/pgstore"
)

func ExampleTx() {
	ctx := context.Background()
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	store, err := pgstore.New(ctx, pool)
	if err != nil {
		log.Fatal(err)
	}
	webhooks, err := receiver.New(receiver.Config{Secrets: []string{os.Getenv("WEBHOOK_SECRET")}, Store: store})
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()

	http.Handle("POST /webhooks", webhooks.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tx, err := pgstore.Tx(r.Context())
		if err == nil {
			_, err = tx.Exec(r.Context(), `UPDATE totals SET paid_invoices = paid_invoices + 1`)
		}
		if err != nil {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})))
	log.Print(http.ListenAndServe("127.0.0.1:3000", nil))
}
