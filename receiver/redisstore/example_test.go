package redisstore_test

import (
	"context"
	"log"
	"net/http"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"example.com/postrider/receiver"
	"example.com/postrider/receiver/pgstore"
	"example.com/postrider/receiver/redisstore"
)

func ExampleInFrontOf() {
	ctx := context.Background()
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	record, err := pgstore.New(ctx, pool)
	if err != nil {
		log.Fatal(err)
	}
	webhooks, err := receiver.New(receiver.Config{
		Secrets: []string{os.Getenv("WEBHOOK_SECRET")},
		Store:   redisstore.InFrontOf(redis.NewClient(&redis.Options{Addr: os.Getenv("REDIS_ADDR")}), record),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer record.Close()

	http.Handle("POST /webhooks", webhooks.Wrap(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		log.Print("processing ", r.Header.Get("webhook-id"))
	})))
	log.Print(http.ListenAndServe("127.0.0.1:3000", nil))
}
