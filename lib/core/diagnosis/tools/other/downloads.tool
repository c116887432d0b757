# curl, Wget, GitHub's gh and git
error: curl: \(\d+\) .*|wget: (?:server returned error|bad address|unable to resolve).*|gh: .*\(HTTP \d+\)$
error: \d{4}-\d\d-\d\d [\d:]+ (ERROR \d{3}: .*)
error: fatal: (?:unable to access|repository .* not found|couldn't find remote ref|Remote branch .* not found).*

== sample, written
curl: (22) The requested URL returned error: 404
== reading
line: curl: (22) The requested URL returned error: 404
error: curl: (22) The requested URL returned error: 404
