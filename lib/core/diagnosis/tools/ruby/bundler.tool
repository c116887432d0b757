diagnostic rank=tool: Could not find (?:gem '|compatible versions|\S+-\d\S* in )|Your bundle (?:only supports|is locked)|An error occurred while installing \S+|Your Ruby version is .* but|The gemspecs for path gems changed|The dependencies in your gemfile changed

== sample, written
Could not find gem 'shop-tax (= 9.1)' in locally installed gems.
== reading
line: Could not find gem 'shop-tax (= 9.1)' in locally installed gems.
error: Could not find gem 'shop-tax (= 9.1)' in locally installed gems.
