context begins: running \d+ tests?$
test: test (\S+(?: - .*?){0,1}?)(?: \(line \d+\))?(?: - should panic| - compile(?: fail)?)? \.\.\. FAILED
test rank=test_progress: ---- (\S+(?: - .*?)?)(?: \(line \d+\))? stdout ----
aside rank=exception: thread '(.*?)'(?: \(\d+\))? panicked at ([^:]*)
count: test result: \w+\. \d+ passed; (\d+) failed
crash: process didn't exit successfully: .*\((signal: \d+)
generic: error: (?:(?:doc)?test failed|\d+ targets? failed)

== sample, produced
$ cargo test --offline
   Compiling shop v0.1.0 (/src/r)
    Finished `test` profile [unoptimized + debuginfo] target(s) in 0.88s
     Running unittests src/lib.rs (target/debug/deps/shop-507999230d6984fa)
running 1 test
test sums ... FAILED
failures:
---- sums stdout ----
thread 'sums' (27835) panicked at src/lib.rs:1:20:
assertion `left == right` failed
  left: 2
 right: 3
stack backtrace:
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.
failures:
    sums
test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.09s
error: test failed, to rerun pass `--lib`
== reading
line: test sums ... FAILED
test: sums
only tests
