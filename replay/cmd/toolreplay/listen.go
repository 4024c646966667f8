package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/toolreplay/toolreplay/replay/internal/relay"
)

// listener is what record and serve share: a port on loopback, a file, and a client to run.
type listener struct {
	port      int
	file, env string
	replaces  bool
}

func (l *listener) addFlags(flags *flag.FlagSet) {
	flags.StringVar(&l.file, "o", "", "save the exchanges as a HAR in `FILE`")
	flags.BoolVar(&l.replaces, "force", false, "replace that file if it exists")
	flags.IntVar(&l.port, "port", 0, "listen on port `N` of 127.0.0.1, and not on a free one")
	flags.StringVar(&l.env, "env", "", "run the command after -- with the base URL in the variable `NAME`")
}

// session is one run of record or serve.
type session struct {
	handler  http.Handler
	upstream string // the URL to record requests under, if not our own
	greeting string // follows the base URL
}

// run serves until the command ends, or a signal comes. It returns the command's exit status.
func (l *listener) run(c console, s session) (*journal, status, error) {
	if err := l.checkCommand(c.command); err != nil {
		return nil, noReport, err
	}
	signalled, stopListening := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopListening()
	socket, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(l.port))
	if err != nil {
		return nil, noReport, err
	}
	j, err := openJournal(c, l.file, l.replaces)
	if err != nil {
		return nil, noReport, errors.Join(err, socket.Close())
	}
	base := "http://" + socket.Addr().String()
	c.warn(base + " " + s.greeting)
	tap := &relay.Tap{Handler: s.handler, Base: cmp.Or(s.upstream, base), Ended: j.add}
	stop := serveOn(socket, relay.Guard(tap, func(why string) { c.warn("refused: " + why) }))
	result := sound
	if len(c.command) == 0 {
		<-signalled.Done()
	} else {
		result, err = l.runClient(signalled, c.command, base)
	}
	stop()
	j.close()
	return j, result, err
}

func (l *listener) checkCommand(command []string) error {
	switch {
	case l.env != "" && len(command) == 0:
		return errors.New("--env needs a command to run; give it after --")
	case strings.Contains(l.env, "="):
		return errors.New("--env takes only the variable's name")
	case len(command) == 0:
		return nil
	case l.env == "" && l.port == 0:
		return errors.New("the command could not know the base URL; give --env NAME, or --port N")
	}
	_, err := exec.LookPath(command[0])
	return err
}

// serveOn returns a function that ends the open requests, and waits until they are recorded.
func serveOn(socket net.Listener, handler http.Handler) (stop func()) {
	const lastWords = 250 * time.Millisecond // for a client that has just gone to be recorded as that
	var open sync.RWMutex
	requests, cancel := context.WithCancelCause(context.Background())
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			open.RLock()
			defer open.RUnlock()
			handler.ServeHTTP(w, r)
		}),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	go func() { _ = server.Serve(socket) }() // it ends only when it is closed
	return func() {
		patience, done := context.WithTimeout(context.Background(), lastWords)
		defer done()
		_ = server.Shutdown(patience) // whatever is still open is ended below
		cancel(relay.ErrStopped)
		_ = server.Close()
		open.Lock() // for good: no later request may start
	}
}

func (l *listener) runClient(signalled context.Context, command []string, base string) (status, error) {
	const timeToFinish = 5 * time.Second
	client := exec.CommandContext(signalled, command[0], command[1:]...)
	client.Stdin, client.Stdout, client.Stderr = os.Stdin, os.Stdout, os.Stderr
	client.Cancel, client.WaitDelay = func() error { return client.Process.Signal(syscall.SIGTERM) }, timeToFinish
	if l.env != "" {
		client.Env = append(os.Environ(), l.env+"="+base)
	}
	err := client.Run()
	switch {
	case signalled.Err() != nil:
		return sound, nil
	case client.ProcessState == nil:
		return noReport, fmt.Errorf("the command did not start: %w", err)
	case client.ProcessState.ExitCode() < 0: // a signal ended it
		return faulty, nil
	}
	return status(client.ProcessState.ExitCode()), nil
}
