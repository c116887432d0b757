# cargo-deny too
lint: (?:├ )?ID: +(RUSTSEC-\d+-\d+)
count: error: (\d+) vulnerabilit(?:y|ies) found

== sample, written
Crate:     cart-parser
Title:     Denial of service
ID:        RUSTSEC-2099-0001
error: 1 vulnerability found!
== reading
line: ID:        RUSTSEC-2099-0001
error: RUSTSEC-2099-0001
