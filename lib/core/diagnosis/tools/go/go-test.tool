test: --- FAIL: (\S+/\S+)
test rank=test_progress: --- FAIL: (\S+)
cut_short: panic: test timed out
crash heading flush: (panic: .*?|fatal error: (?:all goroutines|concurrent map|runtime:|stack overflow).*?)(?: \[recovered.*\])?$
crash_site under=40 closes: \S+\.(Test\w+)(?:\.func[\d.]+)?\(
detail rank=hint: FAIL\s+(\S+) (\[\w+ failed\])$
aside wraps: FAIL\s+(\S+)\s+[\d.]+s$
noise indented: \w+\.go:\d+:(?: |$)|Error:\s+\t
generic flush: FAIL$|exit status \d+$

== sample, produced
$ go test -vet=off ./...
--- FAIL: TestSum (0.00s)
    --- FAIL: TestSum/empty (0.00s)
        cart_test.go:3: got 1
--- FAIL: TestTax (0.00s)
panic: runtime error: index out of range [1] with length 0 [recovered]
	panic: runtime error: index out of range [1] with length 0
goroutine 8 [running]:
testing.tRunner.func1.2({0x518a00, 0xc00001c120})
	/usr/lib/go-1.19/src/testing/testing.go:1396 +0x24e
testing.tRunner.func1()
	/usr/lib/go-1.19/src/testing/testing.go:1399 +0x39f
panic({0x518a00, 0xc00001c120})
	/usr/lib/go-1.19/src/runtime/panic.go:884 +0x212
example.com/shop.TestTax(0xc000007860?)
	/src/g/cart_test.go:4 +0x1a
testing.tRunner(0xc000098000, 0x52f300)
	/usr/lib/go-1.19/src/testing/testing.go:1446 +0x10b
created by testing.(*T).Run
	/usr/lib/go-1.19/src/testing/testing.go:1493 +0x35f
FAIL	example.com/shop	0.004s
FAIL
== reading
line: --- FAIL: TestSum/empty (0.00s)
test: TestSum
test: TestSum/empty
test: TestTax
error: panic: runtime error: index out of range [1] with length 0: TestTax
