error flush: E: (?:Unable to locate package|Package .* has no installation candidate|Failed to fetch|Version .* was not found)

== sample, written
E: Unable to locate package libcart-dev
== reading
line: E: Unable to locate package libcart-dev
error: E: Unable to locate package libcart-dev
