package main

import (
	"strings"

	"example.com/postrider/internal/mail"
	"example.com/postrider/internal/node"
)

type mailSettings struct {
	SMTPURL     string `name:"smtp-url" env:"POSTRIDER_SMTP_URL" placeholder:"URL" group:"Mail" help:"The smtps:// or smtp:// server for mail to tenants' contacts. Without it no mail is sent."`
	SMTPURLFile string `name:"smtp-url-file" env:"POSTRIDER_SMTP_URL_FILE" hidden:""`
	MailFrom    string `env:"POSTRIDER_MAIL_FROM" placeholder:"ADDRESS" group:"Mail" help:"Whom that mail is from."`
}

// readMail must follow readEgress, whose authorities it trusts too.
func (s *mailSettings) readMail(r *reader, config *node.Config) {
	const (
		exampleURL  = "smtp://user:password@mail.example.com:587"
		exampleFrom = `"Acme <webhooks@example.com>"`
	)
	server, from := r.secret("SMTP_URL", s.SMTPURL, s.SMTPURLFile), strings.TrimSpace(s.MailFrom)
	switch {
	case server == "" && from == "":
	case server == "":
		r.fail("SMTP_URL", "is required with POSTRIDER_MAIL_FROM", exampleURL)
	case from == "":
		r.fail("MAIL_FROM", "is required with POSTRIDER_SMTP_URL", exampleFrom)
	default:
		var err error
		if config.Mail.Server, err = mail.ParseServer(server, config.Sending.RootCAs); err != nil {
			r.fail("SMTP_URL", err.Error(), exampleURL)
		}
		config.Mail.From = parse(r, "MAIL_FROM", from, exampleFrom, mail.ParseFrom)
	}
}
