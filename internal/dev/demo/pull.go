package demo

import (
	"context"
	"net/http"
	"time"
)

type pullRequest struct {
	Max  int    `json:"max"`
	Wait string `json:"wait"`
}

type acknowledgement struct {
	Receipts []string `json:"receipts"`
}

// consume is the subscriber behind a pull endpoint. It goes on until ctx ends, as people may pause the endpoint or rotate its token.
func consume(ctx context.Context, admin *client, endpoint string) {
	path := "/v1/endpoints/" + endpoint
	for ctx.Err() == nil {
		var revealed struct {
			Token string `json:"pull_token"`
		}
		err := admin.call(ctx, http.MethodGet, path+"/pull-token", "", nil, &revealed)
		subscriber := &client{baseURL: admin.baseURL, key: revealed.Token, http: admin.http}
		for err == nil {
			err = pullOnce(ctx, subscriber, path)
		}
		_ = sleep(ctx, 10*time.Second) // The loop sees whether ctx has ended.
	}
}

func pullOnce(ctx context.Context, subscriber *client, path string) error {
	var pulled struct {
		Data []struct {
			Receipt string `json:"receipt"`
		} `json:"data"`
	}
	if err := subscriber.call(ctx, http.MethodPost, path+"/pull", "", pullRequest{Max: 10, Wait: "20s"}, &pulled); err != nil || len(pulled.Data) == 0 {
		return err
	}
	var done acknowledgement
	for _, webhook := range pulled.Data {
		done.Receipts = append(done.Receipts, webhook.Receipt)
	}
	return subscriber.call(ctx, http.MethodPost, path+"/ack", "", done, nil)
}
