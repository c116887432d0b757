#include "core/diagnosis/failure_patterns.hpp"

#include <array>

namespace mergebot {
namespace {

using Is = LineRole;
using Shown = LineRank;

constexpr int any_distance = 1'000'000;

constexpr FailurePattern named_test(std::string_view regex, LineRank rank = Shown::test) {
  return {.role = Is::failure, .rank = rank, .regex = regex, .exact = true};
}

constexpr FailurePattern diagnostic(std::string_view regex, LineRank rank = Shown::compiler) {
  return named_test(regex, rank);
}

constexpr FailurePattern line_that(LineRole role, LineRank rank, std::string_view regex) {
  return {.role = role, .rank = rank, .regex = regex};
}

constexpr FailurePattern heading_line(std::string_view regex) {
  return {.role = Is::context, .rank = Shown::never, .regex = regex, .heading = true};
}

constexpr FailurePattern under_heading(FailurePattern pattern, int reach, bool needed = false) {
  pattern.reach = reach;
  pattern.needs_heading = needed;
  return pattern;
}

// clang-format off
constexpr auto pattern_table = std::to_array<FailurePattern>({
    // GitHub Actions
    line_that(Is::runner_lost, Shown::job_ended, R"(The runner has received a shutdown signal)"),
    line_that(Is::runner_lost, Shown::job_ended, R"(The (?:self-hosted |hosted )?runner\b.* lost communication with the server)"),
    line_that(Is::runner_lost, Shown::job_ended, R"(The (?:hosted runner encountered an error while running your job|job was not acquired by Runner))"),
    line_that(Is::cut_short, Shown::job_ended, R"(The (?:action|step)\b.* has timed out|The job\b.* has exceeded the maximum execution time)"),
    line_that(Is::cut_short, Shown::cancelled, R"((?:Error: )?(?:The operation|A task|The job|The run) was cancell?ed|Canceling since )"),
    line_that(Is::cut_short, Shown::exit_code, R"(!{3,} (?:xdist\S* )?stopping after \d+ failures)"),
    line_that(Is::cut_short, Shown::exit_code, R"((?:Error: )?Process completed with exit code (?:124|13[0-9]|143)\b)"),
    line_that(Is::step_exit, Shown::exit_code, R"((?:Error: )?(?:Process completed|The process .* failed) with exit code)"),

    // pytest
    named_test(R"((?:\[gw\d+\] \[ *\d+%\] )?(?:FAILED|ERROR|SUBFAIL\S*) (?:\[[\d.]+s\] )?(\S+\.\w+::[^\s\[]+(?:\[.*?\])?)(?: - |\s*$))"),
    named_test(R"((?:FAILED|ERROR) (?:\[[\d.]+s\] )?(\S+\.\w+::.*?|\S+\.py)(?: - |\s*$))"),
    named_test(R"((\S+\.\w+::\S.*?) (?:<- \S+ )?(?:FAILED|ERROR)(?: +\[|\s*$))", Shown::test_progress),
    named_test(R"(_+ ((?:ERROR (?:at|collecting) |\w+\.)?test.*?|ERROR .*?) _+$)", Shown::test_progress),
    line_that(Is::detail, Shown::exception, R"(E {3,}(?:(AssertionError)\b|((?:\w+\.)*\w*(?:Error|Exception)(?:: .*|$))))"),
    line_that(Is::cut_short, Shown::crash, R"(!{3,} (?:KeyboardInterrupt|Interrupted: )|\+{3,} Timeout \+{3,}|INTERNALERROR> \w+Error)"),
    // unittest
    named_test(R"((?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: (\w+ \([\w.]+\).*))"),
    // GoogleTest
    named_test(R"(\[  FAILED  \] ([\w/]+\.[\w/]+))"),
    // Catch2. The extractor takes the test's name from the banner above.
    under_heading(named_test(R"((\S.*?)(?::\d+|\(\d+\)): FAILED:)"), any_distance),
    // CTest
    line_that(Is::crash, Shown::test_progress, R"(\s*\d+/\d+ Test +#\d+: (.*?) \.* *\*\*\*(Timeout))"),
    line_that(Is::crash, Shown::test_progress, R"(\s+\d+ - (.*) \((Timeout)\))"),
    named_test(R"(\s*\d+/\d+ Test +#\d+: (.*?) \.* *(?:\*\*\*(Failed|Not Run|Exception: \w+)|(\w+ aborted)))", Shown::test_progress),
    named_test(R"(\s+\d+ - (.*) \((Failed|Not Run|SEGFAULT|ILLEGAL|NUMERICAL|OTHER_FAULT|BAD_COMMAND|SIG\w+|Exit code \w+|\w+ (?:aborted|killed))\))", Shown::test_progress),
    // Go
    named_test(R"(\s*--- FAIL: (\S+))"),
    line_that(Is::cut_short, Shown::crash, R"(panic: test timed out)"),
    line_that(Is::crash, Shown::crash, R"(panic: |fatal error: (?:all goroutines|concurrent map|runtime:|stack overflow))"),
    line_that(Is::detail, Shown::hint, R"(FAIL\s+(\S+)(?:\s+[\d.]+s| (\[\w+ failed\]))$)"),
    // Cargo and nextest
    named_test(R"(test (\S+(?: - .*?)?)(?: \(line \d+\))? \.\.\. FAILED)"),
    named_test(R"(---- (\S+(?: - .*?)?)(?: \(line \d+\))? stdout ----)", Shown::test_progress),
    named_test(R"(\s+(?:FAIL|SIG[A-Z]+) \[ *[\d.]+s\] (?:\( *\d+/\d+\) )?(.+))"),
    line_that(Is::detail, Shown::exception, R"(thread '(.*?)'(?: \(\d+\))? panicked at ([^:]*))"),
    line_that(Is::crash, Shown::crash, R"(\s*process didn't exit successfully: .*\((signal: \d+))"),
    // Jest, Vitest, TAP and Node's runner
    line_that(Is::context, Shown::never, R"(\s*● (?:Console$|Validation Warning|Deprecation Warning)|\s*not ok .*# (?i:TODO|SKIP))"),
    line_that(Is::detail, Shown::tool, R"(\s*● Test suite failed to run)"),
    named_test(R"(\s{2}● (.+))"),
    named_test(R"(\s*FAIL +(\S.* > .+))"),
    line_that(Is::detail, Shown::hint, R"(\s*FAIL +((?:\S+ +)?\S+\.[cm]?[jt]sx?)\b)"),
    named_test(R"(\s*not ok \d+ (?:- )?(.+?)(?: # .*| in \d+ms)?$)"),
    // Surefire and Gradle
    line_that(Is::generic, Shown::hint, R"((?:\[\w+\] )?Tests run: \d+, Failures: (?:[1-9]|\d+, Errors: [1-9]))"),
    named_test(R"((?:\[ERROR\] )?(\S.*?)(?: --)? +Time elapsed: [\d.,]+ \w+ +<<< (FAILURE|ERROR)!)"),
    line_that(Is::detail, Shown::hint, R"(> Task (\S+) FAILED)"),
    named_test(R"(([\w.$]+ > .+) FAILED$)"),

    // GCC, Clang, clang-tidy, javac, mypy and others of their form. A change moves lines, so their numbers are left out.
    diagnostic(R"(\s*((?:[A-Za-z]:)?[^\s:][^:]*):\d+(?::\d+)?: (?:fatal |internal compiler )?(error: .*))"),
    // MSVC, nvcc, C# and TypeScript
    diagnostic(R"(\s*(?:\d+>)?(\S.*?)\(\d+(?:,\d+)*\) ?: (?:fatal |catastrophic )?(error\b.*))"),
    diagnostic(R"((\S+):\d+:\d+ - (error TS\d+.*))"),
    // Maven's javac, Kotlin and Go
    diagnostic(R"(\[ERROR\] (\S+\.\w+):\[\d+,\d+\] (.*))"),
    diagnostic(R"(e: (\S+\.kts?):\d+:\d+ (.*))"),
    diagnostic(R"((?:vet: )?(\S+\.go):\d+:\d+: (.*))"),
    // Linkers
    diagnostic(R"(.*: (undefined reference to .*|multiple definition of [^;]*))"),
    diagnostic(R"(.*\b(?:ld(?:64)?(?:\.\w+)?|lld-link|mold): (error: .*|cannot find .*|library .*not found.*))"),
    diagnostic(R"(.* : (?:fatal )?(error LNK(?:200[15]|2019|1104|1181): .*))"),
    diagnostic(R"(\s+(".+"), referenced from:)"),
    // rustc names the file on the next line
    {.role = Is::detail, .rank = Shown::compiler, .regex = R"(error\[E\d+\]: )", .heading = true},
    under_heading(diagnostic(R"(\s*--> (\S+?):\d+:\d+)", Shown::never), 1, true),

    // Crashes
    line_that(Is::failure, Shown::crash, R"(SUMMARY: (\w+Sanitizer: [a-zA-Z].*))"),
    line_that(Is::detail, Shown::crash, R"(SUMMARY: (\w+Sanitizer): \d+ byte)"),
    line_that(Is::error, Shown::crash, R"((\S+?):\d+:\d+: (runtime error: .*))"),
    line_that(Is::error, Shown::crash, R"(\S+: (\S+?):\d+: .*(Assertion .* failed))"),
    line_that(Is::crash, Shown::crash, R"((?:.*: line \d+: +\d+ |.*\*\*\* \[.*\] )?(Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception|Killed)(?: \(core dumped\)|: \d+|  |$))"),
    line_that(Is::crash, Shown::crash, R"(Fatal Python error: |terminate called |Windows fatal exception: |FATAL ERROR: .*out of memory|#  SIG[A-Z]+ )"),
    line_that(Is::crash, Shown::crash, R"(\[ERROR\] .*(The forked VM terminated))"),

    // Linters: flake8, Ruff, Pylint, ESLint, ShellCheck and formatters
    diagnostic(R"((\S+\.\w+):\d+:\d+: ([A-Z]+\d+:? .*))", Shown::linter),
    {.role = Is::context, .rank = Shown::hint, .regex = R"([A-Z]{1,5}\d{3,4} [A-Za-z`\[])", .heading = true},
    heading_line(R"(((?:/|[A-Z]:\\)\S+\.(?:[cm]?[jt]sx?|vue|svelte))$)"),
    under_heading(diagnostic(R"(\s+\d+:\d+ +error +(.*))", Shown::linter), any_distance),
    heading_line(R"(In (\S+) line \d+:$)"),
    under_heading(diagnostic(R"(\s*\^-*\^? (SC\d+.*))", Shown::linter), any_distance),
    diagnostic(R"(([Ww]ould reformat:? .+))", Shown::linter),
    diagnostic(R"((Diff in \S+?)(?: at line |:)\d+:)", Shown::linter),

    // Build tools say where, and seldom why
    line_that(Is::detail, Shown::build_step, R"(\s*FAILED: (?:\[code=\d+\] )?(\S+))"),
    line_that(Is::detail, Shown::build_step, R"(\s*ERROR: Failed building (?:wheel|editable) for )"),
    {.role = Is::error, .rank = Shown::tool, .regex = R"(\s*CMake Error (?:at|in) )", .takes_next_line = true},
    line_that(Is::error, Shown::tool, R"(\s*ERROR: (No matching distribution found for .*|Cannot install .*))"),
    line_that(Is::error, Shown::tool, R"((?:docker: )?(Error response from daemon: .*))"),
    line_that(Is::error, Shown::tool, R"(E: (?:Unable to locate package|Package .* has no installation candidate))"),
    line_that(Is::error, Shown::tool, R"(.*(?:make(?:\[\d+\])?: \*\*\* |ninja: error: )(No rule to make target .*|.* missing and no known rule.*))"),
    line_that(Is::error, Shown::tool, R"(.*: (?:line )?\d+: (\S+: (?:command )?not found)$)"),
    line_that(Is::error, Shown::tool, R"(\S+: (error while loading shared libraries: .*))"),
    line_that(Is::detail, Shown::tool, R"(\[ERROR\] (Failed to execute goal \S+ .*?on project [^\s:]+))"),
    line_that(Is::generic, Shown::hint, R"(\s*(?:\w*make(?:\[\d+\])?: \*\*\* |ninja: build stopped|collect2: error|\S+: error: linker command failed))"),
    line_that(Is::generic, Shown::hint, R"(error: (?:could not compile|aborting due to|test failed|\d+ targets? failed)|Errors while running CTest|FAILURE: Build failed)"),

    // Being stopped, and other lines that many different failures share
    line_that(Is::cut_short, Shown::tool, R"(KeyboardInterrupt\b|Terminated$|(?:.*\s)?(?i:received|killed by|terminated by) (?:signal )?SIG(?:INT|TERM|KILL)\b)"),
    line_that(Is::detail, Shown::hint, R"((?:subprocess\.)?CalledProcessError: )"),
    line_that(Is::detail, Shown::exception, R"((?:\w+\.)*(?:\w+Error|\w*Exception): [^:]*\bfailed[.!]?$)"),
    line_that(Is::detail, Shown::exception, R"((?:\w+\.)*\w*Timeout\w*(?:Error|Exception|Expired)\b)"),
    line_that(Is::generic, Shown::hint, R"(\s*(?:\w*Error|error|ERROR|Exception): .*(?:exit (?:code|status):? -?\d+|exited with (?:code|status) -?\d+)\.?$)"),

    // Exceptions of Python, Java, JavaScript and C++
    heading_line(R"re(\s+File "(.+)", line \d+(?:, in (.+))?)re"),
    line_that(Is::rethrow, Shown::never, R"(The above exception was the direct cause|During handling of the above exception)"),
    under_heading(line_that(Is::error, Shown::exception, R"re((?:Exception in thread ".*" |Caused by: |Uncaught )?((?:(?:[\w$]+\.)*[\w$]+Error|(?:[\w$]+\.)*[\w$]*Exception)(?: \[\w+\])?: \S.*))re"), 4),
    under_heading(line_that(Is::error, Shown::exception, R"(((?:\w+\.)*\w+(?:Error|Exception)):?$)"), 4, true),
    line_that(Is::detail, Shown::exception, R"re((?:Exception in thread ".*" )?((?:\w+\.)+\w+(?:Error|Exception))$|\s+(what\(\): .*))re"),

    // Anything else that calls itself an error
    {.role = Is::detail, .rank = Shown::tool, .regex = R"((?:error|Error|ERROR|fatal|FATAL|CMake Error): \S)", .heading = true},
    line_that(Is::detail, Shown::tool, R"(npm (?:ERR!|error) code \w+|\S+: (?:fatal )?error: \S)"),
    line_that(Is::context, Shown::never, R"(\S+: (?:In \w|At global scope|warning: |note: ))"),
    line_that(Is::annotation, Shown::reported, R"([\w./-]+\.[A-Za-z]\w*: \S)"),
    line_that(Is::detail, Shown::hint, R"((?:\S+\s+)?(?:FAIL|FAILED|FAILURE): +\S)"),
    line_that(Is::context, Shown::hint, R"(\s*\[?(?:Error|ERROR|FATAL)\b)"),
});
// clang-format on

}  // namespace

std::span<const FailurePattern> failure_patterns() { return pattern_table; }

}  // namespace mergebot
