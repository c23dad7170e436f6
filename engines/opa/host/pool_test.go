package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

func open(t *testing.T, wasm []byte, limits Limits) *Pool {
	t.Helper()
	pool, err := New(wasm, limits)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	return pool
}

func netvet(t *testing.T) []byte {
	t.Helper()
	wasm, err := os.ReadFile("../../../pkg/wasm/netvet_bg.wasm")
	if err != nil {
		t.Fatal("run `npm run build` first: ", err)
	}
	return wasm
}

// A module with the plain ABI, whose netvet_call never returns.
var endless = []byte("\x00asm\x01\x00\x00\x00" +
	"\x01\x11\x03\x60\x01\x7f\x01\x7f\x60\x02\x7f\x7f\x01\x7e\x60\x02\x7f\x7f\x00" + // Types.
	"\x03\x04\x03\x00\x01\x02" + // Three functions.
	"\x05\x03\x01\x00\x02" + // Two pages of memory.
	"\x07\x35\x04\x06memory\x02\x00\x0cnetvet_alloc\x00\x00\x0bnetvet_call\x00\x01\x0bnetvet_free\x00\x02" +
	"\x0a\x12\x03" + // Their code:
	"\x04\x00\x41\x00\x0b" + // return 0
	"\x08\x00\x03\x40\x0c\x00\x0b\x00\x0b" + // loop for ever
	"\x02\x00\x0b") // do nothing

func expectAnswer(t *testing.T, pool *Pool, n, padding int) {
	t.Helper()
	request := fmt.Sprintf(`{"op":"ipwrap","args":{"value":"fd00::%x"}}%s`, n+1, strings.Repeat(" ", padding))
	reply, err := pool.Call(t.Context(), []byte(request))
	if want := fmt.Sprintf(`{"result":"[fd00::%x]"}`, n+1); string(reply) != want || err != nil {
		t.Errorf("got %s, %v; want %s", reply, err, want)
	}
}

// One pool serves these, since compiling is slow under the race detector.
func TestNetvet(t *testing.T) {
	pool := open(t, netvet(t), Limits{Calls: 4, MemoryMiB: 128})

	t.Run("10,000 requests leave memory as it was", func(t *testing.T) {
		request := []byte(`{"op":"admit","args":{"request":{"uid":"u","operation":"CREATE","object":
			{"apiVersion":"v1","kind":"Service","metadata":{"name":"web"},"spec":{"clusterIP":"10.0.0.256"}}}}}`)
		refuse := func() {
			if reply, err := pool.Call(t.Context(), request); !strings.Contains(string(reply), `"allowed":false`) {
				t.Fatalf("got %s, %v", reply, err)
			}
		}
		refuse()
		instance := pool.fast.idle[0]
		before := instance.module.Memory().Size()
		for range 10_000 {
			refuse()
		}
		if len(pool.fast.idle) != 1 || pool.fast.idle[0] != instance {
			t.Fatal("the instance was replaced")
		}
		if after := instance.module.Memory().Size(); after != before {
			t.Errorf("memory went from %d to %d bytes", before, after)
		}
	})

	t.Run("concurrent callers each get their own reply", func(t *testing.T) {
		var callers sync.WaitGroup
		for caller := range 32 {
			callers.Go(func() {
				expectAnswer(t, pool, caller, interruptibleAbove)
				for n := range 200 {
					expectAnswer(t, pool, caller*200+n, 0)
				}
			})
		}
		callers.Wait()
		if len(pool.fast.idle) > 4 {
			t.Errorf("%d instances for 4 calls at once", len(pool.fast.idle))
		}
	})

	t.Run("the call after the memory cap works", func(t *testing.T) {
		_, err := pool.Call(t.Context(), make([]byte, 129<<20))
		if err == nil || !strings.Contains(err.Error(), "memory cap of 128 MiB") {
			t.Errorf("got %v", err)
		}
		expectAnswer(t, pool, 0, interruptibleAbove)
	})

	t.Run("listed objects make a request interruptible only when they are very many", func(t *testing.T) {
		few, many := 2*interruptibleAbove, 2*interruptibleAbove*listedDiscount
		if isInterruptible(few+100, few) || !isInterruptible(2*few, few) || !isInterruptible(many, many) {
			t.Error("the wrong code would run")
		}
	})

	t.Run("an instance that grew large is not kept", func(t *testing.T) {
		before := len(pool.interruptible.idle)
		if _, err := pool.Call(t.Context(), make([]byte, idleMemoryLimit)); err != nil {
			t.Fatal(err)
		}
		if after := len(pool.interruptible.idle); after != before-1 {
			t.Errorf("idle instances went from %d to %d", before, after)
		}
	})
}

func TestAnEndedContextStopsARunningCallAndAWaitingOne(t *testing.T) {
	pool := open(t, endless, Limits{Calls: 1})
	large := make([]byte, interruptibleAbove+1)
	<-pool.interruptible.compiled()

	running, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() {
		_, err := pool.Call(running, large)
		stopped <- err
	}()
	for len(pool.turns) == 0 {
		select {
		case err := <-stopped:
			t.Fatal("the endless call ended: ", err)
		case <-time.After(time.Millisecond):
		}
	}

	waiting, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := pool.Call(waiting, large); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the waiting call: got %v", err)
	}
	stop()
	if err := <-stopped; !errors.Is(err, context.Canceled) {
		t.Errorf("the running call: got %v", err)
	}
	if len(pool.interruptible.idle) != 0 || len(pool.turns) != 0 {
		t.Error("the stopped call kept its instance or its turn")
	}
}

func TestAnotherFileIsNamedAsTheFault(t *testing.T) {
	for _, wasm := range []string{"not WebAssembly", "\x00asm\x01\x00\x00\x00"} {
		_, err := open(t, []byte(wasm), Limits{}).Call(t.Context(), []byte("{}"))
		if err == nil || !strings.Contains(err.Error(), "cannot load the module") {
			t.Errorf("%q: got %v", wasm, err)
		}
	}
}

func TestImpossibleLimitsAreRefused(t *testing.T) {
	for _, limits := range []Limits{{MemoryMiB: -1}, {MemoryMiB: 4097}, {Calls: -1}} {
		if _, err := New(endless, limits); err == nil {
			t.Errorf("%+v was accepted", limits)
		}
	}
}
