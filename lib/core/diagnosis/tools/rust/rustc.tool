# Clippy too
generic: error: (?:could not (?:compile|document)|aborting due to)|For more information about (?:this|an) error
context heading: (error(?:\[E\d+\])?: .*)
diagnostic under=1 repeats: --> (\S+?):\d+:\d+
# A message like "mismatched types" says little without the code that it quotes.
aside under=20 rank=never: \d+ +\| +(\S.*)
context under=20 closes: warning[:\[]
error: error: (failed to select a version .*|no matching package .*|the lock file .* needs to be updated|package `.*` cannot be built because.*|rustc \S+ is not supported by.*)
detail: error\[E\d+\]: .*

== sample, produced
$ cargo build --offline
   Compiling shop v0.1.0 (/src/r)
error[E0308]: mismatched types
 --> src/lib.rs:1:25
  |
1 | pub fn total() -> u32 { "3" }
  |                   ---   ^^^ expected `u32`, found `&str`
  |                   |
  |                   expected `u32` because of return type
For more information about this error, try `rustc --explain E0308`.
error: could not compile `shop` (lib) due to 1 previous error
== reading
line: error[E0308]: mismatched types --> src/lib.rs:1:25
error: error[E0308]: mismatched types: src/lib.rs
