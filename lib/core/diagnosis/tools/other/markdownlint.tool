lint: (\S+\.mdx?):\d+(?::\d+)? (?:error )?(MD\d+/.*)

== sample, written
docs/cart.md:3 MD022/blanks-around-headings Headings should be surrounded by blank lines
== reading
line: docs/cart.md:3 MD022/blanks-around-headings Headings should be surrounded by blank lines
error: docs/cart.md: MD022/blanks-around-headings Headings should be surrounded by blank lines
