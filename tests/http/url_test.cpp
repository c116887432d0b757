#include "http/url.hpp"

#include <rapidcheck.h>
#include <catch2/catch.hpp>

namespace mergebot::http {

TEST_CASE("an absolute URL is taken apart") {
  const auto url = parse_url("HTTPS://an%40a:p%3Aw@Example.COM/a%2Fb?x=1%202#part");
  REQUIRE(url);
  CHECK(url->scheme == "https");
  CHECK(url->host == "example.com");
  CHECK(url->port == 443);
  CHECK(url->target == "/a%2Fb?x=1%202");
  CHECK(url->user == "an@a");
  CHECK(url->password == "p:w");

  const auto bare = parse_url("http://[::1]:8080");
  REQUIRE(bare);
  CHECK(host_and_port(bare->host, bare->port) == "[::1]:8080");
  CHECK(bare->target == "/");
}

TEST_CASE("anything but an http(s) URL is refused") {
  const std::string text = GENERATE("", "/path", "example.com", "ftp://example.com", "http://", "http://a:0",
                                    "http://a:65536", "http://a/b c", "http://a/\r\nX: y", "http://a%0d%0ab/");
  CAPTURE(text);
  CHECK_FALSE(parse_url(text));
}

TEST_CASE("a target is split before it is decoded") {
  const auto target = parse_target("/labels/a%2Fb/c+d?q=a+b%26c&flag&ids[]=1");
  REQUIRE(target);
  CHECK(target->segments == Strings{"labels", "a/b", "c+d"});
  CHECK(target->query == Query{{"q", "a b&c"}, {"flag", ""}, {"ids[]", "1"}});
  CHECK(parse_target("/").value().segments.empty());
  for (const char* bad : {"", "*", "relative", "/%zz", "/?a=%"}) CHECK_FALSE(parse_target(bad));
}

TEST_CASE("a redirect is resolved against the URL that gave it") {
  const std::string base = "https://example.com/a/b?x=1";
  CHECK(resolve_url(base, "/c") == "https://example.com/c");
  CHECK(resolve_url(base, "../c?y=2") == "https://example.com/c?y=2");
  CHECK(resolve_url(base, "//other.example/c") == "https://other.example/c");
  CHECK(resolve_url(base, "https://logs.example/x/../y?sig=a%2fb") == "https://logs.example/x/../y?sig=a%2fb");
  CHECK_FALSE(resolve_url(base, "file:///x"));
}

TEST_CASE("any bytes survive encoding into a path and a query") {
  CHECK(percent_encode("a-._~/ +é") == "a-._~%2F%20%2B%C3%A9");
  for (int seed = 0; seed < 200; ++seed) {
    const std::string text = "x" + rc::gen::arbitrary<std::string>()(rc::Random({7, 0, 0, 1UL * seed}), 100).value();
    const auto target = parse_target("/" + percent_encode(text) + "?key=" + percent_encode(text));
    REQUIRE(target);
    REQUIRE(target->segments == Strings{text});
    REQUIRE(target->query.at("key") == text);
  }
}

TEST_CASE("a form has a bounded number of fields") {
  CHECK(parse_form("a=1&&b==").value() == Query{{"a", "1"}, {"b", "="}});
  CHECK_FALSE(parse_form(std::string(5000, '&')));
}

}  // namespace mergebot::http
