package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"text/tabwriter"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/migrations"
)

// usersCommand works on the database itself, as there is nobody to sign in as yet.
type usersCommand struct {
	databaseSettings
	passwordSettings
	Add      addUser     `cmd:"" help:"Make an account, and print its password."`
	List     listUsers   `cmd:"" help:"List the accounts."`
	Role     setRole     `cmd:"" help:"Change an account's role."`
	Password setPassword `cmd:"" help:"Give an account a new password, and sign it out."`
	SignOut  signOutUser `cmd:"" help:"Sign an account out in every browser."`
	ShutOut  shutOutUser `cmd:"" help:"Keep out someone who comes by single sign-on, whatever their groups."`
	LetIn    letInUser   `cmd:"" help:"Undo shut-out."`
	Remove   removeUser  `cmd:"" help:"Delete an account."`
}

func (*usersCommand) Help() string {
	return "Examples:\n\n  postrider users add support@example.com --role support\n  postrider users password admin --password-stdin < password.txt"
}

func commandLine() access.Actor { return access.Actor{Name: "command line", Reach: access.Everyone()} }

// withDatabase runs work on a migrated database.
func (s *databaseSettings) withDatabase(ctx context.Context, log *slog.Logger, work func(*db.Pools) error) error {
	var config node.Config
	var r reader
	if s.read(&r, &config); r.err != nil {
		return r.err
	}
	pools, err := db.Open(ctx, config.Database)
	if err != nil {
		return err
	}
	defer pools.Close()
	if err := migrations.Apply(ctx, pools.Direct, log); err != nil {
		return err
	}
	return work(pools)
}

func (c *usersCommand) with(ctx context.Context, work func(*users.Store) error) error {
	var r reader
	ways := users.Ways{NoPasswords: c.noPasswords(&r)}
	if r.err != nil {
		return r.err
	}
	return c.withDatabase(ctx, slog.New(slog.DiscardHandler), func(pools *db.Pools) error {
		return work(users.NewStore(pools.General).Allowing(ways))
	})
}

type account struct {
	Name string `arg:"" help:"A user name or an email address."`
}

// A password is never a flag, which other users of the machine could read.
type passwordSource struct {
	PasswordStdin bool `help:"Read the password from standard input instead of making one."`
}

// use passes the password to set, and prints it if it was made here.
func (p passwordSource) use(name string, set func(password string) error) error {
	if p.PasswordStdin {
		line, err := bufio.NewReader(os.Stdin).ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("read the password: %w", err)
		}
		return set(strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\uFEFF"))
	}
	password := users.NewPassword()
	if err := set(password); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "The password of %s, shown only this once:\n", name)
	fmt.Println(password)
	return nil
}

type addUser struct {
	account
	passwordSource
	Role string `default:"viewer" help:"viewer, support or admin."`
}

func (c *addUser) Run(ctx context.Context, parent *usersCommand) error {
	return parent.with(ctx, func(store *users.Store) error {
		return c.use(c.Name, func(password string) error {
			_, err := store.Add(ctx, commandLine(), c.Name, c.Role, password)
			return err
		})
	})
}

type listUsers struct{}

func (*listUsers) Run(ctx context.Context, parent *usersCommand) error {
	return parent.with(ctx, func(store *users.Store) error {
		list, err := store.List(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tROLE\tSIGN-INS\tCOMES BY")
		for _, user := range list {
			fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", user.Name, user.Role, user.SignIns, wayIn(user))
		}
		return table.Flush()
	})
}

func wayIn(user users.Listed) string {
	switch {
	case user.ShutOut:
		return "single sign-on, shut out"
	case user.InNoGroup:
		return "single sign-on, in no group with a role"
	case user.FromProvider:
		return "single sign-on"
	}
	return "password"
}

type setRole struct {
	account
	Role string `arg:"" help:"viewer, support or admin."`
}

func (c *setRole) Run(ctx context.Context, parent *usersCommand) error {
	return parent.with(ctx, func(store *users.Store) error { return store.SetRole(ctx, commandLine(), c.Name, c.Role) })
}

type setPassword struct {
	account
	passwordSource
}

func (c *setPassword) Run(ctx context.Context, parent *usersCommand) error {
	return parent.with(ctx, func(store *users.Store) error {
		return c.use(c.Name, func(password string) error { return store.SetPassword(ctx, commandLine(), c.Name, password) })
	})
}

type signOutUser struct{ account }

func (c *signOutUser) Run(ctx context.Context, parent *usersCommand) error {
	return parent.with(ctx, func(store *users.Store) error { return store.SignOutEverywhere(ctx, commandLine(), c.Name) })
}

type shutOutUser struct{ account }

func (c *shutOutUser) Run(ctx context.Context, parent *usersCommand) error {
	return parent.with(ctx, func(store *users.Store) error { return store.SetShutOut(ctx, commandLine(), c.Name, true) })
}

type letInUser struct{ account }

func (c *letInUser) Run(ctx context.Context, parent *usersCommand) error {
	return parent.with(ctx, func(store *users.Store) error { return store.SetShutOut(ctx, commandLine(), c.Name, false) })
}

type removeUser struct{ account }

func (c *removeUser) Run(ctx context.Context, parent *usersCommand) error {
	return parent.with(ctx, func(store *users.Store) error { return store.Remove(ctx, commandLine(), c.Name) })
}
