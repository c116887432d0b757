#include "http/url.hpp"

#include <fmt/format.h>
#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <boost/url/url.hpp>

#include <algorithm>

namespace mergebot::http {
namespace {

namespace urls = boost::urls;

std::optional<std::string> decode_form_text(std::string_view text) {
  const std::string spaced = replace_all(text, "+", " ");
  const auto checked = urls::make_pct_string_view(spaced);
  if (!checked) return std::nullopt;
  return checked->decode();
}

}  // namespace

std::optional<Url> parse_url(std::string_view text) {
  const auto parsed = urls::parse_uri(text);
  if (!parsed) return std::nullopt;
  Url url;
  url.scheme = lower(parsed->scheme());
  url.host = lower(parsed->host_address());
  if (url.scheme != "http" && url.scheme != "https") return std::nullopt;
  if (url.host.empty() || one_line(url.host) != url.host) return std::nullopt;
  const int usual_port = url.scheme == "https" ? 443 : 80;
  url.port = parsed->port().empty() ? usual_port : parsed->port_number();
  if (url.port == 0) return std::nullopt;
  url.target = parsed->encoded_path().empty() ? "/" : std::string(parsed->encoded_path());
  if (parsed->has_query()) url.target += "?" + std::string(parsed->encoded_query());
  url.user = parsed->user();
  url.password = parsed->password();
  return url;
}

std::string host_and_port(std::string_view host, int port) {
  return contains(host, ":") ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

std::optional<Target> parse_target(std::string_view text) {
  // Browsers leave characters such as "[" and "|" unescaped in a query, so it is read as a form is.
  const std::size_t mark = text.find('?');
  const auto path = urls::parse_origin_form(text.substr(0, mark));
  auto query = parse_form(mark == std::string_view::npos ? std::string_view() : text.substr(mark + 1));
  if (!path || !query) return std::nullopt;
  Target target{.query = std::move(*query)};
  for (const auto& segment : path->encoded_segments()) target.segments.push_back(segment.decode());
  return target;
}

std::optional<std::string> resolve_url(std::string_view base, std::string_view reference) {
  // An absolute URL is kept byte for byte, since it may carry a signature.
  if (parse_url(reference)) return std::string(reference);
  const auto from = urls::parse_uri(base);
  const auto to = urls::parse_uri_reference(reference);
  urls::url resolved;
  if (!from || !to || !urls::resolve(*from, *to, resolved)) return std::nullopt;
  std::string text(resolved.buffer());
  if (!parse_url(text)) return std::nullopt;
  return text;
}

std::string percent_encode(std::string_view text) { return urls::encode(text, urls::unreserved_chars); }

std::optional<Query> parse_form(std::string_view body) {
  constexpr int max_fields = 1000;
  Query fields;
  for (int count = 0; !body.empty(); ++count) {
    if (count == max_fields) return std::nullopt;
    const std::string_view field = body.substr(0, body.find('&'));
    body.remove_prefix(std::min(body.size(), field.size() + 1));
    if (field.empty()) continue;
    const std::size_t equals = field.find('=');
    auto name = decode_form_text(field.substr(0, equals));
    auto value = decode_form_text(equals == std::string_view::npos ? std::string_view() : field.substr(equals + 1));
    if (!name || !value) return std::nullopt;
    fields.emplace(std::move(*name), std::move(*value));
  }
  return fields;
}

}  // namespace mergebot::http
